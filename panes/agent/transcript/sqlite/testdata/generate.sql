-- To regenerate the other files, delete them and run: sqlite3 /tmp/new.db < generate.sql
-- Small pages give deep trees and overflow chains. The copies are made while the log still has commits.
PRAGMA page_size = 512;
PRAGMA journal_mode = WAL;
CREATE TABLE `item` (`id` text PRIMARY KEY, `note` text DEFAULT 'a,(b', `owner` text, `number` integer, `data` text);
CREATE INDEX item_owner ON item (owner, number);
INSERT INTO item (id, owner, number, data)
  SELECT 'id' || value, 'owner' || (value % 7), (value - 300) * value * value * value,
         substr(printf('%.*c', 2000, 'x'), 1, iif(value % 25 = 0, value * 3, 2))
  FROM generate_series(1, 600);
PRAGMA wal_checkpoint(TRUNCATE);
ALTER TABLE item ADD COLUMN added text;
UPDATE item SET added = 'first' WHERE id = 'id600';
UPDATE item SET added = 'second' WHERE id = 'id600';
DELETE FROM item WHERE id = 'id1';
.shell cp /tmp/new.db items.db; cp /tmp/new.db-wal items.db-wal; cp /tmp/new.db-shm items.db-shm
