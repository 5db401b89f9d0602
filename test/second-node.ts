// Another node of the API on a test's database. It prints its port, and ends with its input.
import { packageRoot } from "@/cli/package-root";
import { openRuntime } from "@/lib/platform/open-runtime";
import { listen } from "@/server/http";

const databaseUrl = process.env.DATABASE_URL!;
await openRuntime({ url: "http://localhost", databaseUrl, secret: "", demo: false, packageRoot });
const { port } = await listen({ host: "127.0.0.1", port: 0 }, (_, reply) => reply.end());
process.stdin.on("end", () => process.exit()).resume();
console.log(port);
