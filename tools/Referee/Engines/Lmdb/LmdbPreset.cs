using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Referee.Hunting;

namespace IndexSim.Referee.Engines.Lmdb;

internal sealed class LmdbPreset : IRealPreset
{
    public string Name => "lmdb";

    public IReadOnlyList<string> FollowedKeys => [];

    public RealEngine Start(RealCase realCase) => new RealLmdb(realCase);

    public JsonObject Draw(Dice dice)
    {
        var draw = new ScenarioDraw(dice, keySizes: [8, 16, 16, 32, 64, 200], largestValue: 20_000);
        draw.Sometimes(0.3, "page_size", 8192, 16_384, 32_768);
        draw.Sometimes(0.7, "MDB_NORDAHEAD", true);
        draw.Sometimes(0.3, "MDB_APPEND", true);
        draw.Sometimes(0.2, "maxdbs", 8);
        draw.Sometimes(0.2, "MDB_NOMETASYNC", true);
        draw.Options["MDB_NOSYNC"] = dice.Chance(0.85);
        if (draw.WriteShare > 0 && dice.Chance(0.2))
        {
            draw.Workload["rowsPerTransaction"] = dice.OneOf(1000, 5000);
        }

        // A sync takes about as long as a hundred operations that have none.
        bool isSlow = !(bool)draw.Options["MDB_NOSYNC"]! && !draw.Workload.ContainsKey("rowsPerTransaction");
        long operations = isSlow ? 2000 : 15_000;
        long rows = (long)Math.Min(dice.Spread(20_000, 200_000), 60.0 * Size.MiB / draw.RowSize);
        return draw.Finish(Name, rows, cacheBytes: 4L * Size.GiB, warmup: operations / 3, operations);
    }
}
