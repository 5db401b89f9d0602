import { Fault } from "@/lib/platform/fault";

/** Only a code travels in the address, so that no link can put its own words on the page. */
const refusals = {
  unverified_email:
    "Your provider did not give an email address that it has verified. Verify yours there, or ask an admin to check the provider's claims.",
  no_role:
    "None of your groups gives you a role in Countersign. Ask an admin to invite you, or to add you to a group that does.",
  linked_elsewhere:
    "The account with your email address belongs to another identity at your provider. If it is yours, ask whoever runs Countersign to unlink it.",
  disabled: "Your account is disabled. Ask an admin to enable it.",
  someone_else:
    "Your provider signed in someone else. Use the account there that has your email here, or sign out first.",
  not_fresh:
    "Your provider did not confirm that you signed in just now. Sign out both here and there, then sign in. If that does not help, ask an admin to have it send auth_time.",
  declined: "Your provider did not sign you in. Try again, or ask an admin for access there.",
  unavailable:
    "Your provider cannot be reached just now. Try again, and tell an admin if it lasts.",
  failed:
    "Single sign-on did not finish. Try again. If it lasts, ask an admin to check the client ID and secret.",
};

export const refusal = (code: keyof typeof refusals): Fault => new Fault(code, refusals[code]);

export function wordsForRefusal(code: string): string {
  return new Map(Object.entries(refusals)).get(code) ?? refusals.failed;
}
