import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

/** This file runs from cli/, or bundled from dist/. Both lie one level below the root. */
export const packageRoot = dirname(dirname(fileURLToPath(import.meta.url)));
