import { parseOptions, usage } from "./options.js";
import { serve } from "./serve.js";

export async function main(args: string[]): Promise<number> {
  if (args.includes("--help") || args.includes("-h")) {
    console.log(usage);
    return 0;
  }
  const { task, options } = parseOptions(args);
  if (!task) return serve(options);
  const { tasks } = await import("./tasks.js");
  await tasks[task](options);
  return 0;
}
