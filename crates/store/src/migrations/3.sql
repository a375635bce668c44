-- Before format 3, only its id showed that a message came from a schedule: `schedule-`, the schedule's id of ten
-- characters, a dash and the number of the run. It now has an origin.
UPDATE entries
SET body = json_set(body, '$.event.message.origin',
    json_object('type', 'schedule', 'id', substr(body ->> '$.event.message.id', 10, 10)))
WHERE conversation IN (SELECT conversation FROM messages WHERE id GLOB 'schedule-*')
    AND iif(json_valid(body), body ->> '$.event.message.id', NULL) GLOB 'schedule-??????????-[1-9]*';

UPDATE conversations
SET view = json_set(view, '$.request.origin',
    json_object('type', 'schedule', 'id', substr(view ->> '$.request.message_id', 10, 10)))
WHERE iif(json_valid(view), view ->> '$.request.message_id', NULL) GLOB 'schedule-??????????-[1-9]*';
