import { Command } from "commander";
import { newSecret } from "../data-folder";
import { makeClockMovable } from "../database/movable-clock";
import { startThrowawayDatabase } from "../database/throwaway";
import { addDemoConnector } from "../demo-connector";
import { addDemoData } from "../demo-data";
import { startAgents, startShop } from "../demo-processes";
import { defer, ending, endWith, untilInterrupted, withCleanup } from "../lifetime";
import { openUntilEnd } from "../open-installation";
import { packageRoot } from "../package-root";
import { print, tell } from "../print";
import { serve } from "../serve";
import { readSettings } from "../settings";

export const demoCommand = new Command("demo")
  .description("run the service on throwaway data, with a sample shop and live agents")
  .action(() => withCleanup(demo));

async function demo(): Promise<void> {
  // Anyone who reaches the demo can sign in, so no setting may expose it or lend it real data.
  const { host, port, url } = readSettings({ PORT: process.env.PORT });
  const database = await startThrowawayDatabase();
  defer(database.stop);
  void database.lost.then(endWith);

  await makeClockMovable(database.url);
  const secret = newSecret();
  const shopUrl = await startShop();
  const allowPrivate = [new URL(shopUrl).host];
  await openUntilEnd({
    url,
    databaseUrl: database.url,
    secret,
    allowPrivate,
    demo: true,
    packageRoot,
  });
  tell("Adding a month of sample history");
  const keys = { ...(await addDemoData(ending)), ...(await addDemoConnector(shopUrl)) };
  await serve({ host, port, dev: false });

  print(`
The demo is running. Open this link and choose Demo reviewer:

  ${url}

The rules and the past month's history are sample data. The agents below are live:
the rule small-refunds lets order 1315 through, and the rest wait for you.
Access for contractor-17 takes two people: approve it, then sign in as Second reviewer.
The returned order 1342 goes through a connector: Countersign itself calls the shop.
Insights shows an agent that is ready to graduate, one that regressed, and who is asked too much.
The shop's ledger is at ${shopUrl}
Ctrl-C stops the demo and removes its data.
`);
  startAgents({ url, shopUrl, keys });
  await untilInterrupted();
}
