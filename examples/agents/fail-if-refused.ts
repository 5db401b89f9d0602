import { failed, type ToolReport } from "@countersign/sdk";
import { ShopRefusal } from "../shop/client";

/** The shop's no is a certain failure. Any other error is thrown, and so the outcome is unknown. */
export async function failIfRefused<Result>(
  request: Promise<Result>,
): Promise<Result | ToolReport> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof ShopRefusal) return failed(error.message);
    throw error;
  }
}
