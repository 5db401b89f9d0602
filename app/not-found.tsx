import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function NotFound(): ReactNode {
  return (
    <main className="h-dvh">
      <Empty icon={SearchX} title="There is no such page">
        <p>Check the address, or start again from the inbox.</p>
        <ButtonLink href="/inbox">Go to the inbox</ButtonLink>
      </Empty>
    </main>
  );
}
