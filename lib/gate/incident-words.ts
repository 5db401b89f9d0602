/** From the least to the worst. */
export const severities = ["minor", "major", "severe"] as const;
export type Severity = (typeof severities)[number];

export const isAtLeast = (severity: Severity, least: Severity): boolean =>
  severities.indexOf(severity) >= severities.indexOf(least);

export const recoveries = ["recovered", "partly_recovered", "not_recovered", "not_needed"] as const;
export type Recovery = (typeof recoveries)[number];
