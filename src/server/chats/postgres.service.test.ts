import pg from "pg";
import { afterAll, beforeAll } from "vitest";
import { chatRoutes } from "../../../test/support/chat-routes.js";
import { customersStayApart } from "../../../test/support/customers.js";
import { startPostgres } from "../../../test/support/postgres.js";
import { postgresRows } from "../../../test/support/stored-text.js";
import { threeTickets } from "../../../test/support/three-tickets.js";
import { postgresStore } from "../../adapters/stores/postgres.js";

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

async function create() {
  const client = new pg.Client(postgres.url);
  await client.connect();
  await client.query("DROP SCHEMA public CASCADE; CREATE SCHEMA public").finally(() => client.end());
  return { open: () => postgresStore(postgres.url), search: () => postgresRows(postgres.url) };
}

chatRoutes("PostgreSQL", create);
customersStayApart("PostgreSQL", create, [1, 2, 3]);
threeTickets("PostgreSQL", create);
