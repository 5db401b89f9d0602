import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { requireViewer } from "@/app/_server/viewer";
import { Editor } from "@/components/rules/editor/editor";
import { Refusal } from "@/components/rules/refusals";
import { keeperOfSecrets } from "@/lib/packet/packet";
import type { Viewer } from "@/lib/people/standing";
import { isFault } from "@/lib/platform/fault";
import { adviseOnRule } from "@/lib/policy/advise-rule";
import { openRule, type OpenedRule } from "@/lib/policy/open-rule";
import { readProposal } from "@/lib/proposals/change";
import { openProposal } from "@/lib/proposals/open";

export const metadata: Metadata = { title: "Rule editor" };

const given = z.coerce.string().optional();
const query = z.object({ name: given, from: given, agent: given, type: given, environment: given });

async function open(viewer: Viewer, asked: z.output<typeof query>): Promise<OpenedRule> {
  const { name, from, agent, type, environment } = asked;
  if (agent && type && environment) return openRule(viewer, { deny: { agent, type, environment } });
  if (from === undefined) return openRule(viewer, { name });
  const snapshot = await readProposal(viewer, from);
  const opened = await openRule(viewer, { snapshot, type: await keeperOfSecrets(snapshot) });
  // Only now, since someone who is refused has opened nothing.
  await openProposal(viewer, from);
  return opened;
}

export default async function EditRulePage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  const asked = query.parse(await searchParams);
  const opened = await open(viewer, asked).catch((error: unknown) => {
    if (isFault(error)) return error;
    throw error;
  });
  if (isFault(opened)) return <Refusal code={opened.code} message={opened.message} />;
  const advice = await adviseOnRule(viewer, { draft: opened.draft, basedOn: opened.version });
  const key = `rule ${viewer.id} ${JSON.stringify(asked)}`;
  return <Editor key={key} keptAs={key} opened={opened} advice={advice} />;
}
