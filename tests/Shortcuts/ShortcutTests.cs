using IndexSim.Host.Files;
using IndexSim.Models.IndexLog;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Shared;
using IndexSim.Workloads;

namespace IndexSim.Tests;

/// <summary>Code that only makes the simulator faster must give the answers of the plain way.</summary>
public class ShortcutTests
{
    [Theory]
    [InlineData(0, long.MaxValue)]
    [InlineData(1, long.MaxValue)]
    [InlineData(100, 0L)]
    [InlineData(7, long.MaxValue)]
    [InlineData(5000, long.MaxValue)]
    [InlineData(5000, 0xFFFL << 32)]
    [InlineData(300, (3L << 61) | 5)]
    public void A_radix_sort_orders_keys_and_keeps_equal_ones_in_order(int count, long keyBits)
    {
        var random = new RandomStream(1, "keys");
        long[] keys = [.. Enumerable.Range(0, count).Select(_ => (long)random.NextBits() & keyBits)];
        Entry[] entries = [.. Enumerable.Range(0, count).Select(place => new Entry(1, (uint)place))];

        SortedKeys sorted = new RadixSort().Sort(keys, entries);

        Assert.Equal(keys.Zip(entries).OrderBy(pair => pair.First), sorted.Keys.Zip(sorted.Entries).Take(sorted.Count));
    }

    [Fact]
    public void Absent_keys_are_learnt_from_vain_searches_and_forgotten_with_the_file()
    {
        var file = new SortedKeys(1000);
        for (int slot = 0; slot < 1000; slot++)
        {
            file.Insert(slot, Key.At(slot), default);
        }

        AbsentKeys absent = default;
        int Absent(int between) => file.Keys.Count(key => absent.Contains(key + between));
        for (int search = 0; search < 100; search++)
        {
            absent.NoteVainSearch(file);
        }

        Assert.Equal(0, Absent(0));
        Assert.InRange(Absent(1), 900, 1000);
        absent.Reset();
        Assert.Equal(0, Absent(1));
    }

    [Theory]
    [InlineData(0, 10)]
    [InlineData(16, 1000)]
    [InlineData(17, 1000)]
    [InlineData(300, 20)]
    [InlineData(2000, long.MaxValue)]
    public void Every_search_ends_at_the_first_key_that_is_not_below(int count, long range)
    {
        // Cubes crowd the low end, so that guesses are far off.
        var random = new RandomStream(1, "keys");
        long Draw() => (long)(Math.Pow(random.NextShare(), 3) * range);
        long[] keys = [.. Enumerable.Range(0, count).Select(_ => Draw()).Order()];
        foreach (long key in keys.Concat(Enumerable.Range(0, 200).Select(_ => Draw())))
        {
            int place = keys.Count(other => other < key);
            Assert.Equal(place, KeySearch.Bisect(keys, key));
            Assert.Equal(place, KeySearch.Interpolate(keys, key, 0, range));
            Assert.Equal(place, KeySearch.Interpolate(keys, key, low: Draw(), high: Draw()));
            Assert.Equal([place], Enumerable.Range(-1, count + 3).Where(hint => KeySearch.IsPlace(keys, key, hint)));
        }
    }

    [Fact]
    public void A_key_table_agrees_with_a_dictionary()
    {
        var random = new RandomStream(1, "calls");
        var table = new KeyTable();
        Dictionary<long, Entry> expected = [];
        for (uint call = 0; call < 20_000; call++)
        {
            long key = Key.At(random.NextBelow(500));
            Entry? wanted = expected.TryGetValue(key, out Entry entry) ? entry : null;
            Assert.Equal(wanted, table.TryGet(key, out entry) ? entry : null);
            if (random.NextShare() < 0.4)
            {
                expected.Remove(key);
                Assert.Equal(wanted, table.Remove(key, out entry) ? entry : null);
            }
            else
            {
                expected[key] = new Entry(1, call);
                Assert.Equal(wanted, table.Exchange(key, expected[key], out entry) ? entry : null);
            }
        }
    }

    [Fact]
    public void A_row_set_agrees_with_a_hash_set()
    {
        var random = new RandomStream(1, "rows");
        var rows = new RowSet();
        HashSet<long> expected = [];
        for (int call = 0; call < 3000; call++)
        {
            long row = call < 100 ? call : random.NextBelow(200);
            Assert.Equal(expected.Contains(row), rows.Contains(row));
            if (call < 100 || random.NextShare() < 0.8)
            {
                expected.Add(row);
                rows.Add(row);
            }
            else
            {
                expected.Remove(row);
                rows.Remove(row);
            }

            Assert.Equal(expected.Count, rows.Count);
        }
    }

    [Fact]
    public void Free_extents_come_back_in_the_order_of_a_cursor_that_goes_round()
    {
        const int Word = 64;
        var random = new RandomStream(1, "extents");
        var free = new FreeExtents();
        SortedSet<int> expected = [];
        int cursor = 0;
        for (int call = 0; call < 3000; call++)
        {
            int[] freed = [.. Enumerable.Range((int)random.NextBelow(30_000), 1 + (int)random.NextBelow(150))];
            if (call % 8 == 0 && !expected.Overlaps(freed))
            {
                expected.UnionWith(freed);
                free.Add(freed[0], freed.Length);
            }
            else if (expected.Count > 0)
            {
                int most = 1 + (int)random.NextBelow(100);
                (int first, int count) = free.Take(most);
                Assert.Equal(expected.FirstOrDefault(extent => extent >= cursor, expected.Min), first);
                Assert.InRange(count, 1, most);
                Assert.All(Enumerable.Range(first, count), extent => Assert.True(expected.Remove(extent)));
                cursor = first / Word * Word;
            }

            Assert.Equal(expected.Count, free.Count);
        }
    }

    [Fact]
    public void A_tally_keeps_every_counter_and_cause_apart()
    {
        var tally = new Tally();
        Array.ForEach(Enum.GetValues<Counter>(), counter => tally[counter] += 1);
        Array.ForEach(Enum.GetValues<Cause>(), cause => tally[cause] += 2);

        Tally twice = Tally.Sum([tally, tally]);

        Assert.All(Enum.GetValues<Counter>(), counter => Assert.Equal(2, twice[counter]));
        Assert.All(Enum.GetValues<Cause>(), cause => Assert.Equal(4, twice[cause]));
    }
}
