/** What came of a drill: the effects at the destination, and each refusal, as "gate: expired". */
export type Observation = { effects: number; refusals: string[] };

export type Finding = { name: string; expected: Observation; observed: Observation };

/** The refusals count too. Otherwise one check could hide the loss of another. */
export function held({ expected, observed }: Finding): boolean {
  return (
    expected.effects === observed.effects && expected.refusals.join() === observed.refusals.join()
  );
}

export const refusalsIn = ({ refusals }: Observation): string => refusals.join(", ") || "none";
