import type { ReactNode } from "react";
import type { Destination } from "@/lib/packet/sending";
import type { Sheet } from "@/lib/packet/sheet";
import { Header } from "./header";
import { SheetBody, SheetWarnings } from "./sheet-body";

/** The part of a packet that its action type shapes, with nothing to decide. */
export function SheetPreview({
  sheet,
  agent,
  connection,
}: {
  sheet: Sheet;
  agent: string;
  connection?: Destination;
}): ReactNode {
  return (
    <div className="@container">
      <div className="grid grid-cols-1 gap-5">
        <Header sheet={sheet} agent={agent} heading="p" />
        <SheetWarnings sheet={sheet} />
        <SheetBody title="What will run" {...{ sheet, connection }} />
      </div>
    </div>
  );
}
