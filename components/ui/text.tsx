import type { ReactNode } from "react";
import { piecesOf } from "./hidden-characters";

/** Somebody else's words: inert, unable to reorder what is around them, with nothing hidden. */
export function Text({ children }: { children: string }): ReactNode {
  return (
    <bdi className="wrap-anywhere whitespace-pre-wrap">
      <Marked>{children}</Marked>
    </bdi>
  );
}

export function Marked({ children }: { children: string }): ReactNode {
  return piecesOf(children).map((piece, index) =>
    typeof piece === "string" ? (
      piece
    ) : (
      <mark
        key={index}
        title={piece.name}
        dir="ltr"
        className="mx-px rounded border border-warn bg-warn-wash px-1 font-mono text-xs font-normal tracking-normal whitespace-nowrap text-warn [unicode-bidi:isolate]"
      >
        {piece.mark}
      </mark>
    ),
  );
}
