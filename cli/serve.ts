import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { defer, endWith } from "./lifetime";

/** Serves the open runtime until the command ends. */
export async function serve(options: { host: string; port: number; dev: boolean }): Promise<void> {
  // Loaded late, so that the other commands start fast.
  const { startServer } = await import("@/server/start");
  const server = await startServer(options);
  defer(() => server.stop());
  if (options.dev) return;

  // Next.js has by now installed handlers that would let the process carry on.
  const { log } = runtime();
  for (const event of ["uncaughtException", "unhandledRejection"]) {
    process.removeAllListeners(event).on(event, (error: unknown) => {
      log.fatal({ err: error }, event);
      endWith(new Fault("unavailable", "Countersign stopped on an unexpected error. See its log."));
    });
  }
}
