// Every npm script enters here. It runs before anything is installed, so it is plain JavaScript.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Countersign needs Node.js 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}

process.env.NEXT_TELEMETRY_DISABLED = "1";
process.env.CHECKPOINT_DISABLE = "1";
process.env.PRISMA_HIDE_UPDATE_MESSAGE = "1";

// npm passes a signal only to the shell between it and us, which dies without passing it on.
if (process.env.npm_lifecycle_event) {
  const shell = process.ppid;
  setInterval(() => process.ppid !== shell && process.kill(process.pid, "SIGTERM"), 250).unref();
}

const { runTask } = await import("./tasks.mjs");
const [task = "", ...args] = process.argv.slice(2);
process.exitCode = await runTask(task, args);
