import { thresholdsInput, type Thresholds } from "@/lib/insights/ladder/thresholds";

const labels: Record<keyof Thresholds, string> = {
  runs: "Least reviewed runs",
  cleanPercent: "Least share of clean runs, in %",
  readSeconds: "Least seconds of reading",
  leastScore: "Least mean score",
  scoreDrop: "Largest fall in the score",
  mostCost: "Most that a run may cost",
  rollbackDays: "Days that a rollback test lasts",
};

export interface ThresholdField {
  name: string;
  label: string;
  value?: number;
  usual?: number;
  limits: { min?: number; max?: number; step: 1 | "any" };
}

/** With the schema's own limits, so that the browser refuses what the server would. */
export function thresholdFields(thresholds: Thresholds): ThresholdField[] {
  const usual = thresholdsInput.parse({});
  return thresholdsInput.keyof().options.map((name) => {
    const { minValue, maxValue, format } = thresholdsInput.shape[name].unwrap();
    return {
      ...{ name, label: labels[name], value: thresholds[name], usual: usual[name] },
      limits: { min: minValue ?? undefined, max: maxValue ?? undefined, step: format ? 1 : "any" },
    };
  });
}
