-- Format 1 saved its default of 30 days along with any other setting, so only another number was the user's choice.
UPDATE documents
SET body = json_set(body, '$.delete_archived', json('true'))
WHERE kind = 'settings' AND iif(json_valid(body), body ->> '$.keep_archived_days', NULL) <> 30;
