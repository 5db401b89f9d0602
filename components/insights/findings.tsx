import clsx from "clsx";
import { CircleAlert, Lightbulb, TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Role } from "@/lib/gate/authority";
import { findingsIn } from "@/lib/insights/findings";
import type { Insights } from "@/lib/insights/open-insights";
import { ButtonLink } from "../ui/button";
import { Disclosure } from "../ui/disclosure";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { Text } from "../ui/text";
import { tones } from "../ui/tone";
import { counted } from "../ui/words";
import { adviceOn, type Advice } from "./advice";

const [leading, most] = [5, 50];

const icons = { bad: CircleAlert, warn: TriangleAlert, accent: Lightbulb };

function Item({ tone, sentence, detail, steps, history }: Advice): ReactNode {
  const Icon = icons[tone];
  const open = steps.filter((step) => step.open);
  return (
    <li className="flex items-start gap-3 p-3">
      <span className={clsx("rounded-lg p-1.5", tones[tone])}>
        <Icon aria-hidden className="size-4" />
      </span>
      <div className="flex min-w-0 flex-1 gap-x-6 gap-y-2 max-lg:flex-col lg:items-center">
        <div className="min-w-0 flex-1">
          <p className="font-medium">
            <Text>{sentence}</Text>
          </p>
          <p className="text-sm text-soft">
            <Text>{detail}</Text>{" "}
            {history && (
              <Link href={history} prefetch={false} className="whitespace-nowrap link">
                See the proposals
              </Link>
            )}
          </p>
        </div>
        <div className="flex flex-wrap gap-2 empty:hidden">
          {open.map(({ name, href }) => (
            <ButtonLink key={href} href={href} prefetch={false} small>
              {name}
            </ButtonLink>
          ))}
        </div>
      </div>
    </li>
  );
}

function List({ label, advice }: { label: string; advice: Advice[] }): ReactNode {
  return (
    <ul aria-label={label} className="divide-y rounded-xl border">
      {advice.map((one, index) => (
        <Item key={index} {...one} />
      ))}
    </ul>
  );
}

export function Findings({ insights, roles }: { insights: Insights; roles: Role[] }): ReactNode {
  const advice = findingsIn(insights).map((finding) => adviceOn(finding, insights, roles));
  const rest = advice.slice(leading, most);
  const unlisted = advice.length > most ? `, of ${advice.length} in all` : "";
  return (
    <Section title="Findings">
      {advice.length > 0 ? (
        <List label="Findings" advice={advice.slice(0, leading)} />
      ) : (
        <Notice tone="plain">
          Nothing stands out{insights.deadEnds && ", and every route leads to someone"}.
        </Notice>
      )}
      {rest.length > 0 && (
        <Disclosure summary={counted(rest.length, "more finding") + unlisted}>
          <List label="More findings" advice={rest} />
        </Disclosure>
      )}
    </Section>
  );
}
