import { SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { PresetForm } from "@/components/agents/preset-form";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { presetId, viewPreset } from "@/lib/policy/answer-preset";

export const metadata: Metadata = { title: "Preset" };

export default async function PresetPage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  const id = presetId.safeParse(await searchParams).data;
  const preset = id && (await viewPreset(viewer, id));
  if (!preset) {
    return (
      <Empty icon={SearchX} title="Nothing is here for you">
        <p>
          There is no such preset, or its agent is not yours. Its owner or an admin can open it.
        </p>
        <ButtonLink href="/agents">All agents</ButtonLink>
      </Empty>
    );
  }
  return (
    <Page
      title={`Preset ${preset.name}`}
      lead={`The agent ${preset.agent} wrote this, and nothing has checked it. What you accept becomes yours, to edit or disable like anything that you wrote.`}
    >
      <PresetForm key={preset.digest + preset.status} preset={preset} />
    </Page>
  );
}
