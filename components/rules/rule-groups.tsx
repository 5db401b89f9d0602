import { Plus, Scale, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { RuleList } from "@/lib/policy/list-rules";
import { ButtonLink } from "../ui/button";
import { Disclosure } from "../ui/disclosure";
import { Empty } from "../ui/empty";
import { Section } from "../ui/page";
import { RuleRow } from "./rule-row";
import { RuleSearch } from "./rule-search";

const titles = {
  attention: "Needs attention",
  inForce: "In force",
  retired: "Disabled or long expired",
};
const step = 100;

export function RuleGroups({
  rules,
  counts,
  search,
  perGroup,
  mayWrite,
}: RuleList & { search: string; perGroup: number; mayWrite: boolean }): ReactNode {
  const start = mayWrite && (
    <ButtonLink href="/rules/edit" look="primary">
      <Plus aria-hidden /> New rule
    </ButtonLink>
  );
  if (rules.length === 0 && !search) {
    return (
      <Empty icon={Scale} title="No rules yet, so a person decides everything">
        <p>
          A rule lets the routine through, such as refunds up to $50 and $200 a day, or stops what
          must never run.
          {mayWrite &&
            " You see what it would have done before you save it. To start from a real action, choose “Make a rule from this” on its packet."}
        </p>
        {start}
      </Empty>
    );
  }

  const more = new URLSearchParams({ search, perGroup: String(perGroup + step) }).toString();
  const titleOf = (group: keyof typeof titles): string =>
    `${titles[group]} (${counts[group].toLocaleString("en")})`;
  const listOf = (group: keyof typeof titles): ReactNode => (
    <>
      <ul aria-label={titles[group]} className="divide-y rounded-xl border">
        {rules.map((rule) => rule.group === group && <RuleRow key={rule.name} rule={rule} />)}
      </ul>
      {counts[group] > perGroup && (
        <ButtonLink
          small
          href={`/rules?${more}`}
          scroll={false}
          prefetch={false}
          className="justify-self-start"
        >
          Show more of the other {(counts[group] - perGroup).toLocaleString("en")}
        </ButtonLink>
      )}
    </>
  );
  return (
    <>
      <div className="flex items-center gap-3">
        <RuleSearch search={search} />
        {start}
      </div>
      {rules.length === 0 && (
        <Empty icon={SearchX} title="No rule has all those words">
          <p>Try a name, an agent, a type, an owner, or a state such as “stopped”.</p>
        </Empty>
      )}
      {(["attention", "inForce"] as const).map(
        (group) =>
          counts[group] > 0 && (
            <Section key={group} title={titleOf(group)}>
              {listOf(group)}
            </Section>
          ),
      )}
      {counts.retired > 0 && (
        <Disclosure
          key={search}
          open={search !== ""}
          summary={<span className="text-sm font-semibold text-soft">{titleOf("retired")}</span>}
        >
          {listOf("retired")}
        </Disclosure>
      )}
    </>
  );
}
