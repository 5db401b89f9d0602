import type { Display } from "@/lib/gate/action-type";

export const displayWords: Record<Display, string> = {
  text: "Text",
  money: "Money",
  time: "Time",
  link: "Link",
  list: "List",
  table: "Table",
  code: "Code",
  diff: "Before and after",
  patch: "Patch",
  command: "Shell command",
  sender: "Message sender",
  audience: "Message audience",
  subject: "Message subject",
  body: "Message body",
  html: "Message HTML",
  attachments: "Attachments",
};

/** What a display expects, where its name does not say. */
export const displayHints: Partial<Record<Display, string>> = {
  table: "For a list of objects.",
  patch: "For the text of a unified diff.",
  command: "For a command line, or a list of its arguments.",
  audience: "A list is frozen. Anything else is a rule, evaluated when sending.",
  html: "Rendered with no scripts and no network.",
  attachments: "For a list of objects with name, size and sha256.",
};

export const changeWords = {
  material: "Refuse to run",
  recheck: "Run if it still passes a check",
  label: "Run anyway: it is only a label",
};

export const narrowWords = { lower: "To a lower number", subset: "To some of its items" };
