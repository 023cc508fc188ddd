using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Referee.Hunting;

namespace IndexSim.Referee.Engines.MariaDb;

/// <summary>The <c>innodb</c> preset, whose real engine is a MariaDB server.</summary>
internal sealed class InnoDbPreset : ITimedPreset
{
    // These keep a scenario to a few seconds.
    private const int MostEntries = 250_000;
    private const int Operations = 14_000;

    // Until purge first runs, the pool is as the server's start left it. With a fifth of writes, that takes 25,000.
    private const int Warmup = 26_000;

    // The server takes no smaller pool, and under 512 pages it has no list of old pages.
    private const int SmallestPool = 6 * Size.MiB;
    private const int FewestFrames = 540;

    public string Name => "innodb";

    public IReadOnlyList<string> FollowedKeys { get; } = ["purge", "purgeBatch", "secondaryLoadFill"];

    public RealEngine Start(RealCase realCase) => new MariaDbEngine(realCase);

    public JsonObject Draw(Dice dice)
    {
        int pageSize = dice.OneOf(4, 8, 16, 16, 16, 16, 32) * Size.KiB;
        var draw = new ScenarioDraw(dice, keySizes: [8, 8, 16, 32], largestValue: dice.Chance(0.2) ? 20_000 : 2000);
        draw.Options["innodb_page_size"] = pageSize;
        DrawWriting(draw, dice);
        DrawCompression(draw, dice, pageSize);
        draw.Sometimes(0.6, "innodb_old_blocks_time", 0);
        draw.Sometimes(0.2, "innodb_old_blocks_pct", 20, 60);
        int scanDepth = dice.OneOf(100, 100, 100, 256);
        draw.Options["innodb_lru_scan_depth"] = scanDepth;
        draw.Sometimes(0.3, "innodb_read_ahead_threshold", 0);
        draw.Sometimes(0.15, "merge_threshold", 20, 40);

        long rows = Math.Min(MostEntries / (1 + draw.Indexes), (long)dice.Spread(20, 50) * Size.MiB / draw.RowSize);
        double cache = Math.Max(dice.Spread(0.1, 1.6) * rows * draw.RowSize, (FewestFrames + scanDepth) * pageSize);
        long pool = Size.RoundUp(Math.Max(SmallestPool, (long)cache), Size.MiB);
        JsonObject scenario = draw.Finish(Name, rows, pool, Warmup, Operations);

        // Without purge every old version stays, which is more than an automatic capacity has room for.
        scenario["devices"] = new JsonArray(new JsonObject { ["type"] = "nvme-ssd", ["capacity"] = "4GiB" });
        DrawKeys(scenario["engines"]![0]!.AsObject(), draw, dice);
        return scenario;
    }

    // A pool of under about 2,000 pages is mostly undo headers, which no real server's is.
    public JsonObject Draw(TimedDraw timed)
    {
        const int SmallestTimedPool = 24 * Size.MiB;
        Dice dice = timed.Dice;
        var draw = new ScenarioDraw(dice, keySizes: [8, 8, 16, 32], largestValue: 2000);
        long rows = Math.Min(2 * MostEntries / (1 + draw.Indexes), dice.Between(60, 150) * Size.MiB / draw.RowSize);
        draw.Options["innodb_lru_scan_depth"] = dice.OneOf(100, 100, 256);
        draw.Options["innodb_flush_log_at_trx_commit"] = timed.IsInMemory ? 0 : dice.OneOf(0, 1, 1, 2);
        draw.Sometimes(0.6, "innodb_log_file_size", "16M", "32M", "256M");
        draw.Sometimes(0.3, "innodb_doublewrite", "OFF");
        draw.Sometimes(0.5, "innodb_flush_neighbors", 0);
        draw.Sometimes(0.3, "innodb_io_capacity", 1000);
        draw.Sometimes(0.3, "innodb_old_blocks_time", 0);
        long pool = Math.Max(SmallestTimedPool, timed.Cache(rows * draw.RowSize));
        return timed.Finish(draw, Name, rows, pool);
    }

    // The server does not count the padding of a log that is synced at each commit, so that is not drawn.
    private static void DrawWriting(ScenarioDraw draw, Dice dice)
    {
        draw.Options["innodb_flush_log_at_trx_commit"] = dice.OneOf(0, 2);
        draw.Sometimes(0.7, "innodb_log_file_size", "4M", "8M", "16M", "256M");
        draw.Sometimes(0.4, "innodb_doublewrite", "OFF");
    }

    private static void DrawCompression(ScenarioDraw draw, Dice dice, int pageSize)
    {
        const int LargestCompressedPage = 16 * Size.KiB;
        if (pageSize <= LargestCompressedPage && dice.Chance(0.3))
        {
            draw.Options["key_block_size"] = pageSize / Size.KiB / dice.OneOf(2, 2, 4);
            draw.Data["compressesTo"] = dice.OneOf(0.15, 0.25, 0.4, 0.5, 0.7);
        }
    }

    private static void DrawKeys(JsonObject engine, ScenarioDraw draw, Dice dice)
    {
        if (dice.Chance(0.3))
        {
            engine["purge"] = false;
        }
        else if (dice.Chance(0.3))
        {
            engine["purgeBatch"] = dice.OneOf(500, 2000);
        }

        if (draw.Indexes > 0 && dice.Chance(0.3))
        {
            engine["secondaryLoadFill"] = dice.OneOf(0.7, 0.9, 1);
        }
    }
}
