import { Command } from "commander";
import { switchPasswordsOn } from "@/lib/people/password-switch";
import { unlinkIdentity } from "@/lib/people/sign-on/identities";
import { operator } from "@/lib/platform/audit";
import { operate } from "../open-installation";
import { tell } from "../print";

export const signInCommand = new Command("sign-in").description("recover from single sign-on");

signInCommand
  .command("allow-passwords")
  .description("switch password sign-in back on")
  .action(() =>
    operate(async () => {
      await switchPasswordsOn(operator);
      tell("Passwords are on. For someone who has none, use `countersign user link`.");
    }),
  );

signInCommand
  .command("unlink <email>")
  .description("part an account from its identity at the provider")
  .action((email: string) =>
    operate(async () => {
      await unlinkIdentity(operator, email);
      tell(`Unlinked ${email}. Whoever next signs in with that verified email gets the account.`);
    }),
  );
