import { useKeptDraft } from "../action-types/use-kept-draft";
import type { PanelProps } from "./panel";
import type { Consent } from "./tally";

export interface Unsent extends Record<"note" | "grantSeconds", string> {
  needless?: boolean;
  lower?: Record<string, string>;
  unticked?: Record<string, number[]>;
}

/** Keeps a panel's input, for this offer alone, while its reviewer signs in again or adds a passkey. */
export function useDetour(
  kind: Consent,
  { subject, onClose }: PanelProps,
): { unsent?: Unsent; keep: (unsent: Unsent) => void; onClose: () => void } {
  const [work, setWork] = useKeptDraft<Unsent>(
    `${subject.deciders.keptAs} ${subject.digest} ${kind}`,
  );
  return {
    unsent: work?.draft,
    keep: (draft) => setWork({ draft, basedOn: 0 }),
    onClose() {
      setWork();
      onClose();
    },
  };
}
