"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import {
  addAgent,
  agentInput,
  pauseAgent,
  replaceAgentKey,
  resumeAgent,
} from "@/lib/agents/manage-agents";
import { pauseAll, resumeAll } from "@/lib/agents/pause-all";
import { answerInput, answerPreset } from "@/lib/policy/answer-preset";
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

export const replaceKeyAction = action({ role: "owner", input: named }, (viewer, { name }) =>
  replaceAgentKey(viewer, name),
);

export const answerPresetAction = action(
  { role: ["owner", "admin"], input: answerInput },
  answerPreset,
);

export const watchAgentAction = action({ role: ["owner", "admin"], input: watchInput }, watchAgent);
