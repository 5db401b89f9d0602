import type { Recovery, Severity } from "@/lib/gate/incident-words";

export const severityWords: Record<Severity, { name: string; meaning: string }> = {
  minor: { name: "Minor", meaning: "little harm, and easily put right" },
  major: { name: "Major", meaning: "real harm, or hard to put right" },
  severe: { name: "Severe", meaning: "serious or lasting harm" },
};

export const recoveryWords: Record<Recovery, string> = {
  recovered: "Recovered",
  partly_recovered: "Partly recovered",
  not_recovered: "Not recovered",
  not_needed: "No recovery needed",
};
