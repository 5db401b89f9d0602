import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function ProposalNotFound(): ReactNode {
  return (
    <Empty icon={Lock} title="This proposal does not exist, or is not yours to see">
      <p>A proposal is open only to its reviewers, its agent’s owner and auditors.</p>
      <ButtonLink href="/">Go back</ButtonLink>
    </Empty>
  );
}
