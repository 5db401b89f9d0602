import type { ReactNode } from "react";
import type { Sheet } from "@/lib/packet/sheet";
import { Header } from "./header";
import { SheetBody, SheetWarnings } from "./sheet-body";

/** The part of a packet that its action type shapes, with nothing to decide. */
export function SheetPreview({ sheet, agent }: { sheet: Sheet; agent: string }): ReactNode {
  return (
    <div className="@container">
      <div className="grid grid-cols-1 gap-5">
        <Header sheet={sheet} agent={agent} heading="p" />
        <SheetWarnings sheet={sheet} />
        <SheetBody title="What will run" sheet={sheet} />
      </div>
    </div>
  );
}
