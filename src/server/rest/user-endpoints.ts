import { z } from "zod";
import { type Endpoint, endpoint } from "./endpoint.js";

export const USER_ENDPOINTS: Record<string, Endpoint> = {
  deleteUser: endpoint({
    method: "delete",
    path: "/v1/users/:id",
    summary: "Erase a user's threads and chats, and all that is remembered of them",
    query: z.strictObject({}),
    result: z.object({ deleted: z.int().min(0).describe("The number of threads and chats.") }),
    run: async ({ id, caller, chats }) => ({ deleted: await chats.eraseUser(caller, id.own) }),
  }),
};
