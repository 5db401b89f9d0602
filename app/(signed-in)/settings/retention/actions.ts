"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { holdInput, placeHold, releaseHold } from "@/lib/history/erasure/holds";
import { eraseAbout, erasureInput, findAbout } from "@/lib/history/erasure/on-request";
import { previewRetention, retentionInput, setRetention } from "@/lib/history/erasure/retention";
import { subjectInput } from "@/lib/history/erasure/subject";

const role = "admin";

export const previewRetentionAction = action({ role, input: retentionInput }, previewRetention);

export const setRetentionAction = action({ role, input: retentionInput }, setRetention);

export const findAboutAction = action({ role, input: subjectInput }, findAbout);

export const eraseAboutAction = action({ role, input: erasureInput }, eraseAbout);

export const placeHoldAction = action({ role, input: holdInput }, placeHold);

export const releaseHoldAction = action({ role, input: z.object({ id: z.uuid() }) }, releaseHold);
