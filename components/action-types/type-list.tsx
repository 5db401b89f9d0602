import { ChevronRight, Plus, Shapes } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { placeholder } from "@/lib/gate/sentence";
import type {
  ActionTypeList,
  DescribedType,
  UndescribedType,
} from "@/lib/policy/list-action-types";
import { ButtonLink } from "../ui/button";
import { Empty } from "../ui/empty";
import { Section } from "../ui/page";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { counted } from "../ui/words";
import { editorUrl } from "./editor-url";

export function TypeList({
  described,
  undescribed,
  mayDescribe,
}: ActionTypeList & { mayDescribe: boolean }): ReactNode {
  const start = mayDescribe && (
    <ButtonLink href="/actions/edit" look="primary" className="justify-self-start">
      <Plus aria-hidden /> New action type
    </ButtonLink>
  );
  if (described.length + undescribed.length === 0) {
    return (
      <Empty icon={Shapes} title="No action types yet">
        <p>
          A type appears here when an agent first proposes it.
          {mayDescribe && " You can also describe one before that."}
        </p>
        <div>{start}</div>
      </Empty>
    );
  }
  return (
    <>
      {start}
      {undescribed.length > 0 && (
        <Section title="Seen, but not described">
          <ul aria-label="Undescribed types" className="divide-y rounded-xl border">
            {undescribed.map((seen) => (
              <UndescribedRow key={seen.type} {...seen} mayDescribe={mayDescribe} />
            ))}
          </ul>
        </Section>
      )}
      {described.length > 0 && (
        <Section title="Described">
          <ul aria-label="Described types" className="divide-y overflow-hidden rounded-xl border">
            {described.map((one) => (
              <DescribedRow key={one.type} {...one} />
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

function UndescribedRow({
  type,
  calls,
  lastSeenAt,
  mayDescribe,
}: UndescribedType & { mayDescribe: boolean }): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-2 px-4 py-3">
      <div className="mr-auto min-w-0">
        <h3 className="font-semibold">
          <Text>{type}</Text>
        </h3>
        <p className="text-sm text-soft">
          {counted(calls, "proposal")} · latest {lastSeenAt && <Time at={lastSeenAt} />}
        </p>
      </div>
      {mayDescribe && (
        <ButtonLink small href={editorUrl(type)} prefetch={false}>
          Describe this action
        </ButtonLink>
      )}
    </li>
  );
}

function DescribedRow({
  type,
  consequence,
  impact,
  tags,
  owner,
  version,
}: DescribedType): ReactNode {
  return (
    <li>
      <Link
        href={editorUrl(type)}
        prefetch={false}
        className="flex items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-accent-wash"
      >
        <div className="grid min-w-0 flex-1 grid-cols-1 gap-0.5">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <h3 className="font-semibold">
              <Text>{type}</Text>
            </h3>
            {impact && <Tag>{impact}</Tag>}
            {[...new Set(tags)].map((tag) => (
              <Tag key={tag}>{tag}</Tag>
            ))}
          </div>
          {consequence && (
            <p>
              {consequence.split(placeholder).map((part, index) => (
                <span
                  key={index}
                  className={index % 2 ? "font-mono text-sm text-accent" : undefined}
                >
                  <Text>{part}</Text>
                </span>
              ))}
            </p>
          )}
          <p className="text-sm text-soft">
            Version {version} · owned by <Text>{owner ?? "the admins"}</Text>
          </p>
        </div>
        <ChevronRight aria-hidden className="size-4 shrink-0 text-soft" />
      </Link>
    </li>
  );
}
