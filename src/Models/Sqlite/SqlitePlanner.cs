using IndexSim.Core;
using IndexSim.Models.Embedded;

namespace IndexSim.Models.Sqlite;

internal sealed class SqlitePlanner(SqliteSettings settings, DataSettings data)
    : PageFilePlanner(settings.PageSize, data)
{
    // A pointer, two lengths and a record's header, rounded up.
    private const int CellOverhead = 16;

    public override double SpaceNeeded
    {
        get
        {
            // A row just over a quarter of a page can take a whole overflow page.
            bool mayOverflow = Data.KeySize + Data.LargestValue > settings.PageSize / 5;
            double overflow = mayOverflow ? (double)Data.Rows * settings.PageSize : 0;

            // A long key is in its row and in an index.
            double cells = Data.Bytes + (Data.Entries * CellOverhead) + ((double)Data.Rows * Data.KeySize);
            double log = settings.HasLog ? (double)settings.CheckpointPages * settings.PageSize : 0;
            return (1.5 * cells) + overflow + (2 * log);
        }
    }
}
