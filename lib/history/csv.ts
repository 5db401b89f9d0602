import { stringify } from "csv-stringify/sync";
import type { NamedRule } from "@/lib/proposals/rows";
import type { ExportedProposal } from "./exported-proposal";

/** Excel spills a cell of more than 32,767 characters into the rows below. */
const longestCell = 32_000;

const month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
/** What a spreadsheet takes for a number, a date or a truth value, and writes in its own way. */
const reinterpreted = new RegExp(
  `^([\\d\\s.,:/%$€£()-]+(e[+-]?\\d+|[ap]m)?|(\\d+[ /-]?)?${month}[ /-]?\\d+|\\d+[ /-]?${month}|\\d{4}-\\d\\d-\\d\\dT[\\d:]+|true|false)$`,
  "i",
);
const shownAsWritten = /^[1-9]\d{0,10}$/;
/** Where commas are decimal points, a spreadsheet splits at these, and sees no quotes around them. */
const beforeFormula = /[;\t\r\n](?=[ "]*[=+@-])/g;

/** An apostrophe keeps text as text. The library adds the one before a cell's leading `=`. */
function asText(whole: string): string {
  const text = whole.slice(0, longestCell).replace(beforeFormula, "$&'").replaceAll("\0", "\uFFFD");
  if (whole.length > longestCell || text.length > longestCell)
    return `(cut short: JSON Lines has all of it) ${text.slice(0, longestCell).toWellFormed()}`;
  const isAtRisk = text.length <= 400 && reinterpreted.test(text) && !shownAsWritten.test(text);
  return isAtRisk || /^['\s]/.test(text) ? `'${text}` : text;
}

export function csvLine(cells: unknown[]): string {
  return stringify([cells], {
    record_delimiter: "windows",
    quoted_string: true,
    escape_formulas: true,
    cast: {
      string: asText,
      boolean: String,
      date: (date) => date.toISOString(),
      object: (value) => ({ value: asText(JSON.stringify(value)), quoted: true }),
    },
  });
}

const ruleIn = (rule?: NamedRule): string | undefined =>
  rule && `${rule.name}, version ${rule.version}`;

const columns: Record<string, (proposal: ExportedProposal) => unknown> = {
  id: (p) => p.id,
  created_at: (p) => p.createdAt,
  agent: (p) => p.agent,
  type: (p) => p.type,
  type_version: (p) => p.typeVersion,
  environment: (p) => p.environment,
  target_type: (p) => p.target?.type,
  target_id: (p) => p.target?.id,
  on_behalf_of: (p) => p.onBehalfOf,
  sentence: (p) => p.sentence,
  status: (p) => p.status,
  mode: (p) => p.mode,
  allowed_by_rule: (p) => ruleIn(p.allowedBy),
  denied_by_rule: (p) => ruleIn(p.deniedBy),
  last_decision: (p) => p.decisions.at(-1)?.kind,
  last_decided_at: (p) => p.decisions.at(-1)?.at,
  decided_by: (p) => [...new Set(p.decisions.map(({ email }) => email))].join(", ") || undefined,
  redeemed_at: (p) => p.redeemedAt,
  ended_at: (p) => p.endedAt,
  incident: (p) => p.incident,
  recovery: (p) => p.recovery,
  params: (p) => p.params,
  narrowed_params: (p) => p.narrowedParams,
  facts: (p) => p.facts,
  executed: (p) => p.executed,
  outcome: (p) => p.outcome,
  decisions: (p) => (p.decisions.length > 0 ? p.decisions : undefined),
  agent_claims: (p) => p.claims,
  revises_id: (p) => p.revisesId,
  digest: (p) => p.digest,
  erased: (p) => p.erased,
};

/** Without the byte order mark, Excel would not read it as UTF-8. */
export const csvHeader = stringify([Object.keys(columns)], {
  bom: true,
  record_delimiter: "windows",
});

export const csvRow = (proposal: ExportedProposal): string =>
  csvLine(Object.values(columns).map((cell) => cell(proposal)));
