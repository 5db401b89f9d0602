// A service and its drill in one process, on a test's database. It prints the findings.
import { runDrills } from "@/cli/drill/run";
import { openRuntime } from "@/lib/platform/open-runtime";
import { listen } from "@/server/http";

const config = {
  url: "",
  databaseUrl: process.argv[2],
  secret: "secret",
  demo: false,
  packageRoot: "",
};
await openRuntime(config);
const { port } = await listen({ host: "127.0.0.1", port: 0 }, (_, reply) => reply.end());
config.url = `http://127.0.0.1:${port}`;
process.stdout.write(JSON.stringify(await runDrills()), () => process.exit());
