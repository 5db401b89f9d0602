import { Command, Option } from "commander";
import { firstAccountLink } from "@/lib/people/links";
import { untilInterrupted, withCleanup } from "../lifetime";
import { openInstallation } from "../open-installation";
import { print } from "../print";
import { serve } from "../serve";
import { readSettings } from "../settings";

export const startCommand = new Command("start")
  .description("run the service")
  .addOption(new Option("--dev", "reload pages as they change, in a clone").hideHelp())
  .action(({ dev = false }: { dev?: boolean }) => withCleanup(() => start(dev)));

async function start(dev: boolean): Promise<void> {
  const settings = readSettings(process.env);
  await openInstallation(settings, "service");
  await serve({ host: settings.host, port: settings.port, dev });

  const link = await firstAccountLink();
  print(`Countersign is running at ${settings.url}`);
  if (link) print(`Create the first account with this one-time link:\n\n  ${link}\n`);
  await untilInterrupted();
}
