using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Models.Lsm;

/// <summary>
/// Several indexes in one LSM tree, as in MyRocks: each key starts with its index's number, so they share memtables,
/// files and compactions. The tree has one key size, so the rest of a longer key is counted with its value.
/// </summary>
internal sealed class ColumnFamily
{
    // MyRocks starts each key with its index's number, in this many bytes.
    private const int NumberSize = 4;

    // The shortest key that is usual.
    private const int ShortKey = 4;

    private readonly List<IndexSpec> _members = [];
    private readonly LsmTree _tree;

    // Each index has a range of the tree's keys to itself, and this is where the next one starts.
    private long _end;

    public ColumnFamily(IndexSpec first, Func<IndexSpec, LsmTree> open)
    {
        int size = Extra(first) + first.ValueSize;
        long LiveRows() =>
            _members.Sum(member => member.LiveRows() * (NumberSize + member.KeySize + member.ValueSize))
            / (NumberSize + ShortKey + size);
        _tree = open(first with { KeySize = NumberSize + ShortKey, ValueSize = size, LiveRows = LiveRows });
    }

    public IIndex Add(IndexSpec spec)
    {
        _members.Add(spec);
        long span = Key.At(spec.Slots);
        if (span > long.MaxValue - _end)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                $"A column family holds {_members.Count - 1} indexes at most. Set sharedFamilies to false."
            );
        }

        var member = new Member(_tree, _end, span, Extra(spec), spec.IsSecondary);
        _end += span;
        return member;
    }

    private static int Extra(IndexSpec spec) => Math.Max(0, spec.KeySize - ShortKey);

    private sealed class Member(LsmTree tree, long start, long span, int extra, bool isSecondary)
        : IIndex,
            ISelfChecking
    {
        public bool Get(long key, out Entry entry) => Shorten(tree.Get(Within(key), out entry), ref entry);

        public void Put(long key, Entry entry) => tree.Put(Within(key), new Entry(entry.Length + extra, entry.Tag));

        public void Insert(long key, Entry entry) =>
            tree.Insert(Within(key), new Entry(entry.Length + extra, entry.Tag));

        public void Delete(long key) => tree.Delete(Within(key), extra, isSecondary);

        public void Seek(long key) => tree.Seek(Within(key));

        public void SeekInPrefix(long key, long first, long last) =>
            tree.SeekInPrefix(Within(key), start + first, start + Math.Min(last, span - 1));

        public bool Next(out long key, out Entry entry)
        {
            bool found = tree.Next(out key, out entry) && key - start < span;
            key -= start;
            return Shorten(found, ref entry);
        }

        public bool Expect(Span<UpcomingCall> calls)
        {
            foreach (ref UpcomingCall call in calls)
            {
                call.Key += start;
            }

            return tree.Expect(calls);
        }

        public IndexShape Describe() => tree.Describe();

        public IEnumerable<RunningTotal> Totals() => tree.Totals();

        public IReadOnlyList<PictureRow> Draw() => tree.Draw();

        public void CheckInvariants() => tree.CheckInvariants();

        private long Within(long key) =>
            key < span
                ? start + key
                : throw new CaseStoppedException(
                    Status.Unsupported,
                    $"An index in a shared column family holds {Key.SlotOf(span):N0} simulated rows at most. "
                        + "Raise run.scale."
                );

        private bool Shorten(bool found, ref Entry entry)
        {
            entry = found ? new Entry(entry.Length - extra, entry.Tag) : default;
            return found;
        }
    }
}
