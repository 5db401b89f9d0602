// The page's export, in a process of its own so that its memory can be measured.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { exportHistory, type Format } from "@/lib/history/export-history";
import { findViewer } from "@/lib/people/standing";
import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";
import type { Config } from "@/lib/platform/runtime";

const [config = "", email = "", format, file = ""] = process.argv.slice(2);
await openRuntime(JSON.parse(config) as Config);
const viewer = await findViewer({ email });
if (!viewer) throw new Error("The auditor was not added.");
await pipeline(await exportHistory(viewer, {}, format as Format), createWriteStream(file));
await closeRuntime();
