import { text } from "node:stream/consumers";
import { Command, InvalidArgumentError } from "commander";
import { z } from "zod";
import { roles, type Role } from "@/lib/gate/authority";
import type { Aftermath } from "@/lib/people/administer";
import { passwordLink } from "@/lib/people/links";
import { emailAddress, listPeople } from "@/lib/people/manage-people";
import { passwordsAreOn } from "@/lib/people/password-switch";
import { operator } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import {
  addPerson,
  disablePerson,
  enablePerson,
  removeLostPasskeys,
  updatePerson,
} from "@/lib/policy/change-people";
import { peopleWithLooseEnds } from "@/lib/policy/loose-ends";
import { operate } from "../open-installation";
import { print, printTable, tell } from "../print";

interface Changes {
  role?: Role[];
  team?: string[] | false;
  passwordStdin?: true;
}

const roleHelp = `any of ${roles.join(", ")}, with commas between`;
const passwordHelp = "read the password from standard input";

export const userCommand = new Command("user").description("manage the people who sign in");

userCommand
  .command("add <email>")
  .description("add a person, and print a one-time link that sets their password")
  .requiredOption("--role <roles>", roleHelp, collectRoles)
  .option("--name <name>", "the name that others see")
  .option("--team <name>", "a team to join; repeat for more", collectTeams)
  .option("--password-stdin", `${passwordHelp} instead`)
  .action(async (email: string, options: Changes & { role: Role[]; name?: string }) => {
    const { password, teams } = await readChanges(options);
    await operate(async () => {
      await addPerson(operator, {
        email,
        name: options.name,
        roles: options.role,
        teams,
        password,
      });
      tell(`Added ${email}.`);
      if (password === undefined && (await passwordsAreOn())) await printPasswordLink(email);
    });
  });

userCommand
  .command("list")
  .description("list everyone")
  .action(() =>
    operate(async () => {
      const people = await listPeople(operator);
      printTable(
        ["EMAIL", "NAME", "ROLES", "TEAMS", "STATUS"],
        people.map((person) => [
          person.email,
          person.name,
          person.roles.join(","),
          person.teams.join(","),
          person.disabled ? "disabled" : "active",
        ]),
      );
    }),
  );

userCommand
  .command("update <email>")
  .description("replace a person's roles, teams or password")
  .option("--role <roles>", roleHelp, collectRoles)
  .option("--team <name>", "a team to be in; repeat for more", collectTeams)
  .option("--no-team", "be in no team")
  .option("--password-stdin", passwordHelp)
  .action(async (email: string, options: Changes) => {
    if (Object.keys(options).length === 0) {
      throw new Fault("invalid_input", "Say what to change: --role, --team or --password-stdin.");
    }
    const changes = await readChanges(options);
    await operate(async () => {
      const aftermath = await updatePerson(operator, { email, roles: options.role, ...changes });
      tell(`Updated ${email}.`);
      warnOf(aftermath);
    });
  });

userCommand
  .command("link <email>")
  .description("print a one-time link that sets a person's password")
  .action((email: string) => operate(() => printPasswordLink(email)));

userCommand
  .command("remove-passkeys <email>")
  .description("remove a person's lost passkeys, and void unused approvals made with them")
  .action((email: string) =>
    operate(async () => {
      const count = await removeLostPasskeys(operator, email);
      tell(
        count === 0
          ? `${email} has no passkeys.`
          : `Removed every passkey of ${email}. They can add one after signing in again.`,
      );
    }),
  );

userCommand
  .command("disable <email>")
  .description("end a person's sessions and their authority")
  .action((email: string) =>
    operate(async () => {
      const aftermath = await disablePerson(operator, email);
      tell(`Disabled ${email}.`);
      const people = await peopleWithLooseEnds(operator);
      const leaver = people.find((person) => person.email === emailAddress.parse(email));
      for (const { kind, name, why } of leaver?.looseEnds ?? []) {
        const next = kind === "agent" ? `: countersign agent set-owner ${name} OWNER` : ".";
        tell(`The ${kind} ${name} ${why}${next}`);
      }
      warnOf(aftermath);
    }),
  );

userCommand
  .command("enable <email>")
  .description("let a disabled person sign in again")
  .action((email: string) =>
    operate(async () => {
      await enablePerson(operator, email);
      tell(`Enabled ${email}. Approvals that disabling voided stay void.`);
    }),
  );

function warnOf({ noAdminLeft }: Aftermath): void {
  if (!noAdminLeft) return;
  tell(
    "That was the last admin: nobody can now manage people or routes from the pages. " +
      "Give someone the admin role with `countersign user update`.",
  );
}

async function printPasswordLink(email: string): Promise<void> {
  const link = await passwordLink(operator, email);
  tell("Send them this one-time link to set a password:");
  print(link);
}

function collectRoles(list: string, earlier: Role[] = []): Role[] {
  const { data } = z.array(z.enum(roles)).safeParse(list.split(",").map((role) => role.trim()));
  if (!data) throw new InvalidArgumentError(`Use ${roleHelp}.`);
  return [...new Set([...earlier, ...data])];
}

function collectTeams(team: string, earlier: Changes["team"]): string[] {
  return [...(earlier || []), team];
}

async function readChanges(options: Changes): Promise<{ teams?: string[]; password?: string }> {
  return {
    teams: options.team === false ? [] : options.team,
    password: options.passwordStdin && (await readPassword()),
  };
}

async function readPassword(): Promise<string> {
  if (process.stdin.isTTY) {
    throw new Fault(
      "invalid_input",
      "A password typed here would show. Pipe it in, or have it set through a one-time link.",
    );
  }
  const password = (await text(process.stdin)).replace(/\r?\n$/, "");
  if (!/^.+$/.test(password)) {
    throw new Fault("invalid_input", "Standard input must hold the password, on one line.");
  }
  return password;
}
