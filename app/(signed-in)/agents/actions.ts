"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { keyScope } from "@/lib/agents/keys";
import { addAgent, agentInput, pauseAgent, resumeAgent } from "@/lib/agents/manage-agents";
import {
  addAgentKey,
  replaceAgentKey,
  replacement,
  revokeAgentKey,
} from "@/lib/agents/manage-keys";
import { pauseAll, resumeAll } from "@/lib/agents/pause-all";
import { answerInput, answerPreset } from "@/lib/policy/answer-preset";
import { handOverAgent } from "@/lib/policy/hand-over-agent";
import { watchAgent, watchInput } from "@/lib/policy/watch-agent";

const named = z.object({ name: z.string() });

export const addAgentAction = action({ role: "owner", input: agentInput }, addAgent);

export const setPausedAction = action(
  { role: ["owner", "admin"], input: named.extend({ paused: z.boolean() }) },
  (viewer, { name, paused }) => (paused ? pauseAgent : resumeAgent)(viewer, name),
);

export const setAllPausedAction = action(
  { role: ["owner", "admin"], input: z.object({ paused: z.boolean() }) },
  (viewer, { paused }) => (paused ? pauseAll : resumeAll)(viewer),
);

export const handOverAction = action(
  { role: ["owner", "admin"], input: agentInput },
  handOverAgent,
);

export const addKeyAction = action(
  { role: "owner", input: named.extend({ scope: keyScope }) },
  (viewer, { name, scope }) => addAgentKey(viewer, name, scope),
);

export const replaceKeyAction = action(
  { role: "owner", input: named.extend(replacement.shape) },
  (viewer, { name, ...options }) => replaceAgentKey(viewer, name, options),
);

export const revokeKeyAction = action(
  { role: "owner", input: named.extend({ keyId: z.string() }) },
  (viewer, { name, keyId }) => revokeAgentKey(viewer, name, keyId),
);

export const answerPresetAction = action(
  { role: ["owner", "admin"], input: answerInput },
  answerPreset,
);

export const watchAgentAction = action({ role: ["owner", "admin"], input: watchInput }, watchAgent);
