using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Shared;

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
}
