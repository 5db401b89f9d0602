import type { Preset } from "../../protocol.js";

const place = { "facts.realPath": { name: "Real path" }, "facts.reach": { name: "Reach" } };
const file = { "facts.sha256": { name: "File's SHA-256" }, ...place };
const reading = { impact: "read", doesNot: "Change anything.", fields: place };
const writing = {
  impact: "reversible",
  doesNot: "Run or commit anything.",
  recovery: "Rewind in Claude Code, or restore the file from version control.",
};

/** Edits and commands ask because no rule matches them. A rule that asks would beat later ones. */
export const preset: Preset = {
  name: "claude-code",
  actionTypes: [
    { type: "claude-code.read", consequence: "Read {target.id}.", ...reading },
    {
      type: "claude-code.glob",
      consequence: "List the files that match {params.pattern} in {params.path}.",
      ...reading,
    },
    {
      type: "claude-code.grep",
      consequence: "Search {params.path} for {params.pattern}.",
      ...reading,
    },
    {
      type: "claude-code.write",
      consequence: "Write {target.id}.",
      ...writing,
      fields: {
        "params.file_path": { name: "File" },
        "params.content": { name: "Content", show: "diff" },
        ...file,
      },
    },
    {
      type: "claude-code.notebook",
      consequence: "Change a cell of {target.id} ({params.edit_mode}).",
      ...writing,
      fields: {
        "params.notebook_path": { name: "Notebook" },
        "params.source": { name: "Cell", show: "diff" },
        ...file,
      },
    },
    {
      type: "claude-code.command",
      consequence: "Run {params.command} in {params.folder}.",
      impact: "irreversible",
      fields: {
        "params.command": { name: "Command", show: "command" },
        "params.folder": { name: "Folder" },
        "facts.reach": { name: "Starts in" },
      },
    },
  ],
  rules: [
    {
      name: "read-the-project",
      effect: "allow",
      type: ["claude-code.read", "claude-code.glob", "claude-code.grep"],
      when: [{ field: "facts.reach", op: "eq", value: "project" }],
      reviewEvery: "90d",
    },
    {
      name: "protect-the-gate",
      effect: "deny",
      type: "claude-code.*",
      when: [{ field: "facts.reach", op: "eq", value: "countersign" }],
      reason:
        "Countersign's command, data and key, and Claude Code's settings, are for people only. " +
        "A search must be of a folder that does not hold them.",
    },
  ],
};
