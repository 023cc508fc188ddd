using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Referee.Hunting;

namespace IndexSim.Referee.Engines.Sqlite;

internal sealed class SqlitePreset : IRealPreset
{
    public string Name => "sqlite";

    public IReadOnlyList<string> FollowedKeys => ["rowidSize"];

    public RealEngine Start(RealCase realCase) => new RealSqlite(realCase);

    public JsonObject Draw(Dice dice)
    {
        var draw = new ScenarioDraw(dice, keySizes: [8, 8, 8, 16, 24, 48], largestValue: 12_000);
        int pageSize = dice.OneOf(1024, 4096, 4096, 4096, 8192, 16_384, 65_536);
        bool withoutRowid = dice.Chance(0.4);
        string journal = dice.OneOf(
            "WAL",
            "WAL",
            "WAL",
            "WAL",
            "DELETE",
            "DELETE",
            "TRUNCATE",
            "PERSIST",
            "MEMORY",
            "OFF"
        );
        string synchronous = dice.OneOf("OFF", "OFF", "NORMAL", "FULL");
        draw.Options["page_size"] = pageSize;
        draw.Options["without_rowid"] = withoutRowid;
        draw.Options["journal_mode"] = journal;
        draw.Options["synchronous"] = synchronous;
        draw.Sometimes(journal == "WAL" ? 0.5 : 0, "wal_autocheckpoint", 100, 300, 4000);
        draw.Sometimes(0.5, "secure_delete", "OFF", "OFF", "FAST");
        draw.Sometimes(0.15, "locking_mode", "EXCLUSIVE");
        if (dice.Chance(0.1))
        {
            draw.Data["compactAfterLoad"] = true;
        }

        if (draw.WriteShare > 0 && dice.Chance(0.1))
        {
            draw.Workload["rowsPerTransaction"] = 1000;
        }

        long rows = (long)Math.Min(dice.Spread(20_000, 150_000), 60.0 * Size.MiB / draw.RowSize);
        long cache = (long)Math.Max(20.0 * pageSize, rows * draw.RowSize * dice.Spread(0.02, 1));

        // A sync takes about as long as a hundred operations that have none.
        bool syncsCommits = synchronous == "FULL" || (synchronous == "NORMAL" && journal != "WAL");
        bool isSlow = syncsCommits && draw.WriteShare > 0 && !draw.Workload.ContainsKey("rowsPerTransaction");
        long operations = isSlow ? 3000 : 20_000;
        JsonObject scenario = draw.Finish(Name, rows, cache, warmup: operations / 3, operations);

        // Rowids that count up leave no room for a key between two rows.
        JsonObject mix = draw.Workload["mix"]!.AsObject();
        bool insertsBetween = mix.ContainsKey("insert") && (string?)draw.Data["loadOrder"] == "random";
        bool needsRoom = insertsBetween || mix.ContainsKey("getAbsent");
        if (!withoutRowid && draw.KeySize <= sizeof(long) && (needsRoom || dice.Chance(0.2)))
        {
            scenario["engines"]![0]!["rowidSize"] = dice.OneOf(5, 9);
        }

        return scenario;
    }
}
