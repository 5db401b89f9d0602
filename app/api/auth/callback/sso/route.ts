// The only address of next-auth that is served. Its session endpoint would show scripts the token.
export { finishSignOn as GET } from "@/app/_server/sign-on";
