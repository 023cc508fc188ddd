using IndexSim.Core;
using IndexSim.Models.BTrees;

namespace IndexSim.Models.Sqlite;

/// <summary>The textbook costs of a B-tree, with the reasons for which SQLite departs from them.</summary>
internal sealed class SqliteFormulas(SqliteSettings settings, FormulaContext context)
{
    public IEnumerable<Formula> All() =>
        new BTreeFormulas(context, settings.PageSize, hasHeap: false) { WriteReason = WriteReason() }
            .All()
            .Select(formula => Departure(formula.Topic) is { } why ? formula with { Reason = why } : formula);

    private string WriteReason()
    {
        string sharing = settings.HasLog
            ? "A checkpoint writes a page once, however often it is in the log, whose bytes are in walAmp."
            : "Each commit also writes the file's first page, and the rows of one transaction share pages.";
        return $"{sharing} Indexes and overflow pages add to it.";
    }

    private string? Departure(string topic)
    {
        const string KeyIndex = "The key is too long to be a rowid, so it has an index beside the table.";
        bool hasKeyIndex = settings.IndexesKeysOf(context.Data.KeySize);
        return topic switch
        {
            Formula.SpaceAmp => "A full page shares its rows with its siblings, which leaves pages nearly nine tenths "
                + "full. Only ascending rowids fill them. Headers, indexes and overflow pages add to the space.",
            Formula.WriteAmp or Formula.Next => null,
            Formula.Seek when hasKeyIndex => $"{KeyIndex} A scan searches the table for each row that it finds there.",
            Formula.CacheAmp when hasKeyIndex => $"{KeyIndex} All of that index has to be cached.",
            _ when hasKeyIndex => $"{KeyIndex} An operation uses both trees, and the formula has only one.",
            Formula.CacheAmp or Formula.ReadAmp when settings.WithoutRowid =>
                "Inner pages hold whole rows, so there are more of them than the formula has. "
                    + "A search also reads the overflow pages of each row that it compares.",
            _ => null,
        };
    }
}
