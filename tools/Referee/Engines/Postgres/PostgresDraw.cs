using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Referee.Hunting;

namespace IndexSim.Referee.Engines.Postgres;

/// <summary>A random scenario for PostgreSQL, small enough for a few seconds of statements.</summary>
internal sealed class PostgresDraw(Dice dice)
{
    // Values above 2 KB go to a TOAST table.
    private const int LargestValue = 6000;

    // What a row takes beyond its own bytes, in the heap and in each index.
    private const int HeapOverhead = 32;
    private const int IndexEntry = 32;

    private const int MostRows = 150_000;
    private const int Warmup = 15_000;
    private const int Operations = 35_000;

    private readonly ScenarioDraw _draw = new(dice, keySizes: [8, 8, 16, 24], LargestValue);

    public JsonObject Scenario(string preset)
    {
        int rowBytes = _draw.RowSize + HeapOverhead + ((1 + _draw.Indexes) * IndexEntry);
        long rows = Math.Min(MostRows, (long)(dice.Spread(10, 60) * Size.MiB / rowBytes));
        double cache = Math.Max(2 * Size.MiB, rows * rowBytes * dice.Spread(0.05, 1.5));
        _draw.Data["compressesTo"] = dice.OneOf(1, 1, 0.5, 0.25);
        DrawLog();
        DrawTable();
        return _draw.Finish(preset, rows, Size.RoundUp((long)cache, PostgresOptions.PageSize), Warmup, Operations);
    }

    public JsonObject Scenario(string preset, TimedDraw timed)
    {
        int rowBytes = _draw.RowSize + HeapOverhead + ((1 + _draw.Indexes) * IndexEntry);
        long rows = Math.Min(2 * MostRows, (long)(dice.Spread(50, 120) * Size.MiB / rowBytes));
        _draw.Options["synchronous_commit"] = !timed.IsInMemory && dice.Chance(0.5) ? "on" : "off";
        _draw.Options["wal_segment_size"] = "16MB";
        _draw.Sometimes(0.6, "max_wal_size", "64MB", "128MB");
        _draw.Sometimes(0.15, "full_page_writes", "off");
        _draw.Sometimes(0.5, "autovacuum_naptime", "1s");
        _draw.Sometimes(0.3, "autovacuum_vacuum_cost_delay", "10ms");
        DrawTable();
        long cache = Math.Max(12 * Size.MiB, timed.Cache(rows * rowBytes));
        return timed.Finish(_draw, preset, rows, cache);
    }

    private void DrawLog()
    {
        // A synced commit of one row would take the real server too long.
        bool syncs = _draw.Workload.ContainsKey("rowsPerTransaction") && dice.Chance(0.3);
        _draw.Options["fsync"] = syncs ? "on" : "off";
        _draw.Sometimes(0.8, "max_wal_size", "32MB", "64MB", "96MB", "128MB", "256MB");
        _draw.Sometimes(0.5, "wal_segment_size", "16MB");
        _draw.Sometimes(0.2, "checkpoint_completion_target", 0.3, 0.5, 0.7);
        _draw.Sometimes(0.15, "full_page_writes", "off");
        _draw.Sometimes(0.3, "wal_compression", "on", "lz4", "zstd");
        _draw.Sometimes(0.1, "wal_log_hints", "on");
        _draw.Sometimes(0.1, "data_checksums", "on");
        _draw.Sometimes(0.1, "wal_level", "logical");
    }

    private void DrawTable()
    {
        _draw.Sometimes(0.5, "fillfactor", 50, 70, 80, 90);
        _draw.Sometimes(0.1, "deduplicate_items", "off");
        _draw.Sometimes(0.3, "default_toast_compression", "lz4");
        _draw.Sometimes(0.1, "autovacuum", "off");
        _draw.Sometimes(0.4, "autovacuum_vacuum_scale_factor", 0.02, 0.05, 0.1);
        _draw.Sometimes(0.3, "autovacuum_vacuum_insert_scale_factor", 0.02, 0.05, 0.1);
    }
}
