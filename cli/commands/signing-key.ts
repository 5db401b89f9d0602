import { Command } from "commander";
import { operator } from "@/lib/platform/audit";
import {
  rotateSigningKey,
  signingKeys,
  withdrawSigningKey,
  type PublishedKey,
} from "@/lib/platform/signing-keys";
import { operate } from "../open-installation";
import { printTable, tell } from "../print";

export const signingKeyCommand = new Command("signing-key").description(
  "look after the keys that sign tokens",
);

function printKeys(keys: PublishedKey[]): void {
  printTable(
    ["ID", "STATE", "SIGNS FROM"],
    keys.map(({ id, state, signsFrom }) => [id, state, `${signsFrom.toISOString().slice(0, 16)}Z`]),
  );
}

signingKeyCommand
  .command("list")
  .description("list the published keys")
  .action(() => operate(async () => printKeys(await signingKeys())));

signingKeyCommand
  .command("rotate")
  .description("publish the next key, which takes over in 15 minutes")
  .action(() => operate(async () => printKeys(await rotateSigningKey(operator))));

signingKeyCommand
  .command("withdraw <id>")
  .description("stop publishing a leaked key at once")
  .action((id: string) =>
    operate(async () => {
      printKeys(await withdrawSigningKey(operator, id));
      tell(
        `Withdrew ${id}. A destination that only checks signatures trusts it until its copy of the keys is renewed.`,
      );
    }),
  );
