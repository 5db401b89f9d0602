import { redirect } from "next/navigation";
import { homeOf, requireViewer } from "./_server/viewer";

export default async function Home(): Promise<never> {
  redirect(homeOf(await requireViewer()));
}
