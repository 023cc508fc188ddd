using System.Numerics;
using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Postgres.Heaps;
using IndexSim.Models.Postgres.Logging;

namespace IndexSim.Models.Postgres.Indexes;

/// <summary>
/// What a full leaf tries before it splits, as in _bt_delete_or_dedup_one_page. Simple deletion removes the entries
/// that readers have marked. Bottom-up deletion guesses which heap pages hold dead versions, and looks. Deduplication
/// merges what is left.
/// </summary>
internal sealed class LeafCleaner(Instance instance, VersionTree tree, VersionHeap heap)
{
    // BOTTOMUP_MAX_NBLOCKS and BOTTOMUP_TOLERANCE_NBLOCKS.
    private const int MostPagesGuessed = 6;
    private const int NearbyPages = 3;

    // Up to this many promising entries say nothing about a heap page.
    private const int FewPromising = 4;

    // Bottom-up deletion aims to free a sixteenth of the leaf, and is content with a twenty-fourth.
    private const int TargetDivisor = 16;
    private const int ContentDivisor = 24;

    private readonly Relation _relation = tree.Pages.Relation;
    private readonly List<Candidate> _candidates = [];
    private readonly List<Group> _groups = [];
    private bool[] _doomed = [];

    public required bool IsUnique { get; init; }

    public required bool Deduplicates { get; init; }

    /// <summary>Tries to free enough bytes for a new entry.</summary>
    public void MakeRoom(Node leaf, Bound at, int bytes, bool isUnchanged)
    {
        bool hasVersions = isUnchanged || (IsUnique && leaf.HasAt(leaf.LowerBound(at.Key), at.Key));
        if (HasKilledEntries(leaf))
        {
            DeleteKilled(leaf, at.Address.Page);
            if (tree.Pages.FreeBytes(leaf) >= bytes)
            {
                return;
            }

            hasVersions = true;
        }

        bool isDone = hasVersions ? DeleteBottomUp(leaf, bytes) : IsUnique;
        if (isDone || !Deduplicates)
        {
            return;
        }

        // Each list is logged as its first place and a count.
        int lists = tree.Items.Deduplicate(leaf);
        if (lists > 0)
        {
            instance.Log.Write(RecordBytes.Deduplicate + _relation.Change(leaf.Page, 2 * lists * RecordBytes.Offset));
        }
    }

    private static bool HasKilledEntries(Node leaf)
    {
        foreach (Entry entry in leaf.Entries.AsSpan(0, leaf.Count))
        {
            if (entry.IsKilled())
            {
                return true;
            }
        }

        return false;
    }

    // The marked entries' heap pages have to be read anyway, so other entries that point into them are checked too.
    private void DeleteKilled(Node leaf, int newEntrysPage)
    {
        GroupByHeapPage(leaf);
        foreach (Group group in _groups)
        {
            if (group.HasKilled || group.Page == newEntrysPage)
            {
                Check(leaf, group);
            }
        }

        RemoveDoomed(leaf);
    }

    // Returns whether deduplication should be left alone.
    private bool DeleteBottomUp(Node leaf, int bytes)
    {
        bool hasEqualKeys = GroupByHeapPage(leaf);
        _groups.Sort(static (a, b) => a.Rank.CompareTo(b.Rank));
        Span<Group> best = CollectionsMarshal.AsSpan(_groups)[..Math.Min(_groups.Count, MostPagesGuessed)];
        int pageSize = instance.Layout.PageSize;
        int target = Math.Max(pageSize / TargetDivisor, bytes);
        int freed = 0;
        bool areNearby = true;
        for (int i = 0; i < best.Length && freed < target; i++)
        {
            // Pages that lie together are cheap to read, so they do not lower the aim.
            areNearby &= i == 0 || Math.Abs(best[i].Page - best[i - 1].Page) <= NearbyPages;
            target /= areNearby ? 1 : 2;
            int gained = Check(leaf, best[i]);
            if (gained == 0)
            {
                break;
            }

            freed += gained;
        }

        RemoveDoomed(leaf);
        return !hasEqualKeys || tree.Pages.FreeBytes(leaf) >= Math.Max(pageSize / ContentDivisor, bytes);
    }

    // Returns whether any two items have one key.
    private bool GroupByHeapPage(Node leaf)
    {
        Arrays.Reserve(ref _doomed, leaf.Count);
        _doomed.AsSpan(0, leaf.Count).Clear();
        _candidates.Clear();
        bool hasEqualKeys = false;
        for (int start = 0, end; start < leaf.Count; start = end)
        {
            end = ItemLayout.EndOfItem(leaf, start);
            long key = leaf.Keys[start];
            bool hasTwin = (start > 0 && leaf.Keys[start - 1] == key) || leaf.HasAt(end, key);
            hasEqualKeys |= hasTwin;
            int promising = hasTwin ? PromisingPlace(leaf, start, end) : -1;
            int bytes = end - start == 1 ? tree.Items.Item(leaf, start, end) : Tid.Bytes;
            for (int place = start; place < end; place++)
            {
                int page = leaf.Entries[place].Address().Page;
                _candidates.Add(new Candidate(page, place, bytes, place == promising, leaf.Entries[start].IsKilled()));
            }
        }

        _candidates.Sort(static (a, b) => a.Page.CompareTo(b.Page));
        _groups.Clear();
        for (int first = 0; first < _candidates.Count; first += _groups[^1].Count)
        {
            _groups.Add(GroupFrom(first));
        }

        return hasEqualKeys;
    }

    // An item whose key is repeated may be an old version. A posting list counts once, for the page that most of it
    // points into.
    private static int PromisingPlace(Node leaf, int start, int end)
    {
        int middlePage = leaf.Entries[(start + end) / 2].Address().Page;
        if (leaf.Entries[start].Address().Page == middlePage)
        {
            return start;
        }

        return leaf.Entries[end - 1].Address().Page == middlePage ? end - 1 : -1;
    }

    private Group GroupFrom(int first)
    {
        var group = new Group { Page = _candidates[first].Page, First = first };
        for (int i = first; i < _candidates.Count && _candidates[i].Page == group.Page; i++)
        {
            group.Count++;
            group.Promising += _candidates[i].IsPromising ? 1 : 0;
            group.HasKilled |= _candidates[i].IsKilled;
        }

        return group;
    }

    // Reads a heap page, dooms the entries that lead to nothing there, and returns their bytes.
    private int Check(Node leaf, Group group)
    {
        heap.File.Relation.File.Read(group.Page);
        int bytes = 0;
        foreach (Candidate candidate in CollectionsMarshal.AsSpan(_candidates).Slice(group.First, group.Count))
        {
            if (heap.Follow(leaf.Entries[candidate.Place].Address(), out _) == Visibility.Dead)
            {
                _doomed[candidate.Place] = true;
                bytes += candidate.Bytes;
            }
        }

        return bytes;
    }

    private void RemoveDoomed(Node leaf)
    {
        if (_doomed.AsSpan(0, leaf.Count).Contains(true))
        {
            int logged = tree.Items.Remove(leaf, _doomed);
            instance.Log.Write(RecordBytes.IndexDelete + _relation.Change(leaf.Page, logged));
        }
    }

    private readonly record struct Candidate(int Page, int Place, int Bytes, bool IsPromising, bool IsKilled);

    /// <summary>The candidates that point into one heap page.</summary>
    private record struct Group(int Page, int First, int Count, int Promising, bool HasKilled)
    {
        /// <summary>Lower is better. Counts are rounded to powers of two, and ties go to the earlier page.</summary>
        public readonly (long, long, int) Rank =>
            (
                -BitOperations.RoundUpToPowerOf2((uint)Math.Max(Promising, FewPromising)),
                -BitOperations.RoundUpToPowerOf2((uint)Count),
                Page
            );
    }
}
