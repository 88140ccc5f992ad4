CREATE TABLE public.tidemark_format (
    version integer NOT NULL
);
CREATE TABLE public.tidemark_points (
    series bigint NOT NULL,
    "time" bigint NOT NULL,
    value double precision,
    structure text
);
CREATE TABLE public.tidemark_records (
    series bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    "time" bigint NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.tidemark_series (
    id bigint NOT NULL,
    key text NOT NULL,
    tags text NOT NULL,
    metric text NOT NULL
);
ALTER TABLE public.tidemark_series ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.tidemark_series_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.tidemark_series_tags (
    name text NOT NULL,
    value text NOT NULL,
    series bigint NOT NULL
);
CREATE TABLE public.tidemark_verdicts (
    series bigint NOT NULL,
    "time" bigint NOT NULL,
    suite text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    lower double precision,
    upper double precision,
    message text NOT NULL,
    title text,
    reason text,
    value double precision,
    expected double precision,
    score double precision
);
INSERT INTO public.tidemark_format VALUES (3);
INSERT INTO public.tidemark_points VALUES (3, 1772323200000, 1, NULL);
INSERT INTO public.tidemark_points VALUES (3, 1772409600000, 1, NULL);
INSERT INTO public.tidemark_points VALUES (4, 1772323200000, 0.5, NULL);
INSERT INTO public.tidemark_points VALUES (4, 1772409600000, 0.5, NULL);
INSERT INTO public.tidemark_points VALUES (5, 1772323200000, 1.58, NULL);
INSERT INTO public.tidemark_points VALUES (5, 1772409600000, 3.17, NULL);
INSERT INTO public.tidemark_points VALUES (6, 1772323200000, 1, NULL);
INSERT INTO public.tidemark_points VALUES (6, 1772409600000, 7.2, NULL);
INSERT INTO public.tidemark_points VALUES (7, 1772323200000, 2.5, NULL);
INSERT INTO public.tidemark_points VALUES (7, 1772409600000, 2.75, NULL);
INSERT INTO public.tidemark_points VALUES (8, 1772323200000, NULL, '{"city":"text","amount":"number"}');
INSERT INTO public.tidemark_points VALUES (8, 1772409600000, NULL, '{"city":"text","amount":"number"}');
INSERT INTO public.tidemark_points VALUES (9, 1772323200000, 2, NULL);
INSERT INTO public.tidemark_points VALUES (9, 1772409600000, 4, NULL);
INSERT INTO public.tidemark_points VALUES (10, 1772323200000, 0, NULL);
INSERT INTO public.tidemark_points VALUES (10, 1772409600000, 0, NULL);
INSERT INTO public.tidemark_records VALUES (1, 'key', 'shop', 0, '{"key":"dd4383d1a3f12257a8fbf069893b7d14"}');
INSERT INTO public.tidemark_records VALUES (1, 'deequ', 'result', 1772236800000, '{"analyzerContext":{"metricMap":[{"analyzer":{"analyzerName":"Unheard"},"metric":{"value":1}}]}}');
INSERT INTO public.tidemark_records VALUES (2, 'ack', '["shop","thvrst"]', 0, '{"given":1799058975287,"until":1773705599999,"note":"known","by":"ops","failures":[{"check":"size [anomaly]","metric":"size","tags":{"dataset":"shop"},"name":"size absolute_change","status":"fail","reason":"above","since":1772409600000,"columns":[],"segment":{},"aspect":"rows","seen":1772409600000,"message":"4, expected at most 3","value":4,"upper":3,"by_history":true}]}');
INSERT INTO public.tidemark_records VALUES (2, 'file', '["shop","/tmp/stored/part-1.csv"]', 0, '{"stamp":"25 1799058974.901196998","reading":["1.2.0","UTC",0,0,"",null,[],"",[],0,0,true,false,"",null],"metrics":{"size":{"decided":null,"undefined":"","empty":[null],"groups":[[0,[],[2]]]},"mean(amount) by [\"city\"]":{"decided":{"meaning of NA of ''city''":false,"kind of ''city''":"text","kind of ''amount''":"number","decimal mark of ''amount''":"."},"undefined":"","empty":[null,null],"groups":[[0,[""],[1,1]],[0,["Köln"],[1,2.5]]]},"schema":{"decided":{"meaning of NA of ''city''":false,"kind of ''city''":"text","kind of ''amount''":"number","decimal mark of ''amount''":"."},"undefined":"","empty":{"city":"text","amount":"number"},"groups":[[0,[],{"city":"text","amount":"number"}]]}}}');
INSERT INTO public.tidemark_records VALUES (2, 'file', '["shop","/tmp/stored/part-2.csv"]', 0, '{"stamp":"26 1799058975.041197004","reading":["1.2.0","UTC",0,0,"",null,[],"",[],0,0,true,false,"",null],"metrics":{"size":{"decided":null,"undefined":"","empty":[null],"groups":[[0,[],[2]]]},"mean(amount) by [\"city\"]":{"decided":{"meaning of NA of ''city''":false,"kind of ''city''":"text","kind of ''amount''":"number","decimal mark of ''amount''":"."},"undefined":"","empty":[null,null],"groups":[[0,[""],[1,13.4]],[0,["Köln"],[1,3]]]},"schema":{"decided":{"meaning of NA of ''city''":false,"kind of ''city''":"text","kind of ''amount''":"number","decimal mark of ''amount''":"."},"undefined":"","empty":{"city":"text","amount":"number"},"groups":[[0,[],{"city":"text","amount":"number"}]]}}}');
INSERT INTO public.tidemark_records VALUES (2, 'roster', 'shop', 0, '{"checks":[{"key":"mean(amount) [window] by city","base_key":"mean(amount) [window] by city","name":"mean(amount) > 5 in 1 of 1 by city","metric":"mean(amount)","by":["city"],"file":"suite.yaml","owner":""},{"key":"schema [schema]","base_key":"schema [schema]","name":"schema","metric":"schema","by":[],"file":"suite.yaml","owner":""},{"key":"size [anomaly]","base_key":"size [anomaly]","name":"size absolute_change","metric":"size","by":[],"file":"suite.yaml","owner":""},{"key":"watch [] warning","base_key":"watch [] warning","name":"watch","metric":"","by":[],"file":"suite.yaml","owner":"","scope":"8212596876789461276"}],"gone":[],"watches":{"watch [] warning":"watch"}}');
INSERT INTO public.tidemark_records VALUES (2, 'incidents', 'shop', 1772323200000, '{"at":1772323200000}');
INSERT INTO public.tidemark_records VALUES (2, 'labels', 'shop', 1772323200000, '{"commit":"abc"}');
INSERT INTO public.tidemark_records VALUES (2, 'incidents', 'shop', 1772409600000, '{"at":1772409600000,"open":[{"id":"thvrst","since":1772409600000,"new_at":1772409600000,"worst":"fail","failures":[{"check":"size [anomaly]","metric":"size","tags":{"dataset":"shop"},"name":"size absolute_change","status":"fail","reason":"above","since":1772409600000,"columns":[],"segment":{},"aspect":"rows","seen":1772409600000,"message":"4, expected at most 3","value":4,"upper":3,"by_history":true}]},{"id":"xvn8xa","since":1772409600000,"new_at":1772409600000,"worst":"fail","failures":[{"check":"mean(amount) [window] by city","metric":"mean(amount)","tags":{"city":"","dataset":"shop"},"name":"mean(amount) > 5 in 1 of 1 by city","status":"fail","reason":"rule_holds","since":1772409600000,"columns":["amount"],"segment":{"city":""},"aspect":"defect","seen":1772409600000,"message":"1 of the last 1 steps of 1d were > 5; the limit is 0","value":7.2}]}]}');
INSERT INTO public.tidemark_records VALUES (2, 'outbox', '["shop","json"]', 1799058975134, '{"events":[{"time":"2026-03-02T00:00:00Z","suite":"shop","check":"size absolute_change","metric":"size","tags":{"dataset":"shop"},"status":"problem","step":1,"check_status":"fail","value":4,"message":"4, expected at most 3","incident":"thvrst"},{"time":"2026-03-02T00:00:00Z","suite":"shop","check":"mean(amount) > 5 in 1 of 1 by city","metric":"mean(amount)","tags":{"city":"","dataset":"shop"},"status":"problem","step":1,"check_status":"fail","value":7.2,"message":"1 of the last 1 steps of 1d were > 5; the limit is 0","incident":"xvn8xa"}],"incidents":[{"id":"thvrst","suite":"shop","columns":[],"segment":{},"checks":["size absolute_change"],"since":"2026-03-02T00:00:00Z","state":"new","status":"fail","owner":null,"note":null,"by":null,"summary":"size absolute_change: 4, expected at most 3","tags":{"dataset":"shop"},"dataset":"shop","affected":[],"command":"tidemark ack thvrst --suite suite.yaml --repo sqlite.db","commands":{"ack":"tidemark ack thvrst --suite suite.yaml --repo sqlite.db","accept":"tidemark accept thvrst --suite suite.yaml --repo sqlite.db","mark":"tidemark mark baseline --suite suite.yaml --repo sqlite.db --metric size --at 2026-03-02"}},{"id":"xvn8xa","suite":"shop","columns":["amount"],"segment":{"city":""},"checks":["mean(amount) > 5 in 1 of 1 by city"],"since":"2026-03-02T00:00:00Z","state":"new","status":"fail","owner":null,"note":null,"by":null,"summary":"mean(amount) > 5 in 1 of 1 by city: 1 of the last 1 steps of 1d were > 5; the limit is 0; in city=","tags":{"dataset":"shop"},"dataset":"shop","affected":[],"command":"tidemark ack xvn8xa --suite suite.yaml --repo sqlite.db","commands":{"ack":"tidemark ack xvn8xa --suite suite.yaml --repo sqlite.db"}}],"not_before":1799058975155}');
INSERT INTO public.tidemark_records VALUES (3, 'owner', 'shop', 1772323200000, '{"file":"suite.yaml","data":"8764664191162046257"}');
INSERT INTO public.tidemark_records VALUES (4, 'owner', 'shop', 1772323200000, '{"file":"suite.yaml","data":"8764664191162046257"}');
INSERT INTO public.tidemark_records VALUES (5, 'owner', 'shop', 1772323200000, '{"file":"suite.yaml","data":"8764664191162046257"}');
INSERT INTO public.tidemark_records VALUES (6, 'cursor', '["shop","mean(amount) [window] by city"]', 1772323200000, '{"window":{"step":86400000,"next":20513,"counter":0,"countdown":0,"checked":20513}}');
INSERT INTO public.tidemark_records VALUES (6, 'owner', 'shop', 1772323200000, '{"file":"suite.yaml","data":"8764664191162046257"}');
INSERT INTO public.tidemark_records VALUES (6, 'cursor', '["shop","mean(amount) [window] by city"]', 1772409600000, '{"window":{"step":86400000,"next":20514,"counter":0,"countdown":0,"checked":20514}}');
INSERT INTO public.tidemark_records VALUES (6, 'event', '["shop","mean(amount) [window] by city"]', 1772409600000, '{"check":"mean(amount) > 5 in 1 of 1 by city","status":"problem","step":1,"check_status":"fail","value":7.2,"message":"1 of the last 1 steps of 1d were > 5; the limit is 0"}');
INSERT INTO public.tidemark_records VALUES (7, 'cursor', '["shop","mean(amount) [window] by city"]', 1772323200000, '{"window":{"step":86400000,"next":20513,"counter":0,"countdown":0,"checked":20513}}');
INSERT INTO public.tidemark_records VALUES (7, 'owner', 'shop', 1772323200000, '{"file":"suite.yaml","data":"8764664191162046257"}');
INSERT INTO public.tidemark_records VALUES (7, 'cursor', '["shop","mean(amount) [window] by city"]', 1772409600000, '{"window":{"step":86400000,"next":20514,"counter":0,"countdown":0,"checked":20514}}');
INSERT INTO public.tidemark_records VALUES (8, 'owner', 'shop', 1772323200000, '{"file":"suite.yaml","data":"8764664191162046257"}');
INSERT INTO public.tidemark_records VALUES (9, 'mark', 'exclude', 1772323200000, '{"by":"ops"}');
INSERT INTO public.tidemark_records VALUES (9, 'owner', 'shop', 1772323200000, '{"file":"suite.yaml","data":"8764664191162046257"}');
INSERT INTO public.tidemark_records VALUES (9, 'event', '["shop","size [anomaly]"]', 1772409600000, '{"check":"size absolute_change","status":"problem","step":1,"check_status":"fail","value":4,"message":"4, expected at most 3"}');
INSERT INTO public.tidemark_records VALUES (10, 'owner', 'shop', 1772323200000, '{"file":"suite.yaml","data":"8764664191162046257"}');
INSERT INTO public.tidemark_records VALUES (10, 'profile', 'keys', 1772323200000, '{"sealed":[["city","amount"],0,true,[],[[3836887992,["","1"],1],[2313101814,["Köln","2.5"],1]]]}');
INSERT INTO public.tidemark_records VALUES (10, 'profile', 'table', 1772323200000, '{"table":[2,713068,2,2,false,[["city","text",1,1,1,0,1112358798,[1112358798,1],[0,1,0,0,0,0,4,0,["Aa",1]],null,null],["amount","number",2,2,2,0,411577508,[2475133061,1,2471566628,1],null,[2,0,0,1,0.5,1.58,0.458,1.5,1,1,1,2.5,2.5,0],null]],[1112218014,2166601382]],"rules":[["one_sign",["amount"],0,2,2,1,0,1,"",null,null],["known_values",["city"],0,0,0,0,0,0,"",null,null,1112358798,0],["never_empty",["amount"],0,2,2,1,0],["within_reach",["amount"],0,0,0,0,0,0,"",-30,30],["clean_text",["city"],0,2,1,1,0]],"sealed":true}');
INSERT INTO public.tidemark_records VALUES (10, 'profile', 'keys', 1772409600000, '{"sealed":[["city","amount"],0,true,[],[[3836887992,["","1"],1],[4020506946,["","13.4"],1],[2313101814,["Köln","2.5"],1],[125254898,["Köln","3"],1]]]}');
INSERT INTO public.tidemark_records VALUES (10, 'profile', 'table', 1772409600000, '{"table":[4,1749443,4,4,false,[["city","text",2,2,1,0,3298723384,[1112358798,2],[0,2,0,0,0,0,4,0,["Aa",2]],null,null],["amount","number",4,4,4,0,3084798468,[2475133061,1,269609310,1,1393459830,1,2471566628,1],null,[4,0,0,2,0.5,3.17,0.931,12.4,1,1,2.5,13.4,13.4,0],null]],[148174854,1112218014,2166601382,2605789738]],"rules":[["one_sign",["amount"],0,4,4,2,0,1,"",null,null],["known_values",["city"],0,4,2,1,0,0,"",null,null,1112358798,0],["never_empty",["amount"],0,4,4,2,0],["within_reach",["amount"],0,4,4,1,0,0,"",-200,200],["clean_text",["city"],0,4,2,2,0]],"sealed":true}');
INSERT INTO public.tidemark_series OVERRIDING SYSTEM VALUE VALUES (1, '', '{}', '');
INSERT INTO public.tidemark_series OVERRIDING SYSTEM VALUE VALUES (2, '', '{"dataset":"shop"}', '');
INSERT INTO public.tidemark_series OVERRIDING SYSTEM VALUE VALUES (3, 'completeness(amount)', '{"dataset":"shop"}', 'completeness(amount)');
INSERT INTO public.tidemark_series OVERRIDING SYSTEM VALUE VALUES (4, 'completeness(city)', '{"dataset":"shop"}', 'completeness(city)');
INSERT INTO public.tidemark_series OVERRIDING SYSTEM VALUE VALUES (5, 'magnitude(amount)', '{"dataset":"shop"}', 'magnitude(amount)');
INSERT INTO public.tidemark_series OVERRIDING SYSTEM VALUE VALUES (6, 'mean(amount)', '{"city":"","dataset":"shop"}', 'mean(amount)');
INSERT INTO public.tidemark_series OVERRIDING SYSTEM VALUE VALUES (7, 'mean(amount)', '{"city":"Köln","dataset":"shop"}', 'mean(amount)');
INSERT INTO public.tidemark_series OVERRIDING SYSTEM VALUE VALUES (8, 'schema', '{"dataset":"shop"}', 'schema');
INSERT INTO public.tidemark_series OVERRIDING SYSTEM VALUE VALUES (9, 'size', '{"dataset":"shop"}', 'size');
INSERT INTO public.tidemark_series OVERRIDING SYSTEM VALUE VALUES (10, 'watch', '{"dataset":"shop"}', 'watch');
INSERT INTO public.tidemark_series_tags VALUES ('dataset', 'shop', 2);
INSERT INTO public.tidemark_series_tags VALUES ('dataset', 'shop', 3);
INSERT INTO public.tidemark_series_tags VALUES ('dataset', 'shop', 4);
INSERT INTO public.tidemark_series_tags VALUES ('dataset', 'shop', 5);
INSERT INTO public.tidemark_series_tags VALUES ('city', '', 6);
INSERT INTO public.tidemark_series_tags VALUES ('dataset', 'shop', 6);
INSERT INTO public.tidemark_series_tags VALUES ('city', 'Köln', 7);
INSERT INTO public.tidemark_series_tags VALUES ('dataset', 'shop', 7);
INSERT INTO public.tidemark_series_tags VALUES ('dataset', 'shop', 8);
INSERT INTO public.tidemark_series_tags VALUES ('dataset', 'shop', 9);
INSERT INTO public.tidemark_series_tags VALUES ('dataset', 'shop', 10);
INSERT INTO public.tidemark_verdicts VALUES (6, 1772323200000, 'shop', 'mean(amount) [window] by city', 'pass', '-Infinity', 'Infinity', '0 of the last 1 steps of 1d were > 5; the limit is 0', 'mean(amount) > 5 in 1 of 1 by city', 'within', 1, NULL, NULL);
INSERT INTO public.tidemark_verdicts VALUES (6, 1772409600000, 'shop', 'mean(amount) [window] by city', 'fail', '-Infinity', 'Infinity', '1 of the last 1 steps of 1d were > 5; the limit is 0', 'mean(amount) > 5 in 1 of 1 by city', 'rule_holds', 7.2, NULL, NULL);
INSERT INTO public.tidemark_verdicts VALUES (7, 1772323200000, 'shop', 'mean(amount) [window] by city', 'pass', '-Infinity', 'Infinity', '0 of the last 1 steps of 1d were > 5; the limit is 0', 'mean(amount) > 5 in 1 of 1 by city', 'within', 2.5, NULL, NULL);
INSERT INTO public.tidemark_verdicts VALUES (7, 1772409600000, 'shop', 'mean(amount) [window] by city', 'pass', '-Infinity', 'Infinity', '0 of the last 1 steps of 1d were > 5; the limit is 0', 'mean(amount) > 5 in 1 of 1 by city', 'within', 2.75, NULL, NULL);
INSERT INTO public.tidemark_verdicts VALUES (8, 1772323200000, 'shop', 'schema [schema]', 'learning', '-Infinity', 'Infinity', 'learning: 0 of 1 earlier point', 'schema', 'learning', NULL, NULL, NULL);
INSERT INTO public.tidemark_verdicts VALUES (8, 1772409600000, 'shop', 'schema [schema]', 'pass', '-Infinity', 'Infinity', '2 columns, unchanged', 'schema', 'within', NULL, NULL, NULL);
INSERT INTO public.tidemark_verdicts VALUES (9, 1772323200000, 'shop', 'size [anomaly]', 'learning', '-Infinity', 'Infinity', '2, learning: 0 of 1 earlier point', 'size absolute_change', 'learning', 2, NULL, NULL);
INSERT INTO public.tidemark_verdicts VALUES (9, 1772409600000, 'shop', 'size [anomaly]', 'fail', '-Infinity', 3, '4, expected at most 3', 'size absolute_change', 'above', 4, 2, NULL);
INSERT INTO public.tidemark_verdicts VALUES (10, 1772323200000, 'shop', 'watch [] warning', 'learning', '-Infinity', 'Infinity', 'learning: 0 of 7 earlier nights', 'watch', 'learning', 0, NULL, NULL);
INSERT INTO public.tidemark_verdicts VALUES (10, 1772409600000, 'shop', 'watch [] warning', 'learning', '-Infinity', 'Infinity', 'learning: 1 of 7 earlier nights', 'watch', 'learning', 0, NULL, NULL);
SELECT pg_catalog.setval('public.tidemark_series_id_seq', 10, true);
ALTER TABLE ONLY public.tidemark_points
    ADD CONSTRAINT tidemark_points_pkey PRIMARY KEY (series, "time");
ALTER TABLE ONLY public.tidemark_records
    ADD CONSTRAINT tidemark_records_pkey PRIMARY KEY (series, kind, name, "time");
ALTER TABLE ONLY public.tidemark_series
    ADD CONSTRAINT tidemark_series_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tidemark_verdicts
    ADD CONSTRAINT tidemark_verdicts_pkey PRIMARY KEY (series, "time", suite, name);
CREATE INDEX tidemark_series_expr_idx ON public.tidemark_series USING hash (((key || tags)));
CREATE INDEX tidemark_series_key_idx ON public.tidemark_series USING hash (key);
CREATE INDEX tidemark_series_tags_value_idx ON public.tidemark_series_tags USING hash (value);
ALTER TABLE ONLY public.tidemark_points
    ADD CONSTRAINT tidemark_points_series_fkey FOREIGN KEY (series) REFERENCES public.tidemark_series(id);
ALTER TABLE ONLY public.tidemark_records
    ADD CONSTRAINT tidemark_records_series_fkey FOREIGN KEY (series) REFERENCES public.tidemark_series(id);
ALTER TABLE ONLY public.tidemark_series_tags
    ADD CONSTRAINT tidemark_series_tags_series_fkey FOREIGN KEY (series) REFERENCES public.tidemark_series(id);
ALTER TABLE ONLY public.tidemark_verdicts
    ADD CONSTRAINT tidemark_verdicts_series_fkey FOREIGN KEY (series) REFERENCES public.tidemark_series(id);
